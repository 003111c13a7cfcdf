// An invented repository in the original's style, and ways to import from it.

import { formatDiagnostic } from "@ambience/lidl-lang";
import { loadProject, type ProjectFiles } from "@ambience/manifest-model";
import { importManifests, treeOf } from "../../src/index.ts";

export type Texts = Record<string, string>;

export const shared: Texts = {
  "repo/schemas/pump.lidl": `namespace orchard;
// import "./not_this";
import "./old/units";
import "errors";

service Pump {
    run(dose: Dose, class: string_view, zones: span<u8>) -> vector<Fault>;
    stop() -> bool;
}
service Planner { next() -> Dose; }
`,
  "repo/schemas/units.lidl": "namespace orchard;\nstruct Dose { litres: f32; }\n",
  "repo/schemas/clock.lidl": "namespace orchard;\nservice Clock { now() -> u64; }\n",
  "repo/far/away/errors.lidl": "namespace orchard;\nenum Fault { dry, blocked }\n",
  "repo/core/diary.yaml": `$lidlmeta: { name: "orchard", imports: [units] }
Mood: { type: enumeration, members: [calm, cross] }
Page:
  type: generic<structure>
  parameters: { T: type }
  members:
    lines: { type: { name: vector, parameters: [T] } }
Diary:
  type: service
  procedures:
    note: { parameters: { mood: Mood, dose: Dose }, returns: [bool] }
    close:
      parameters:
`,
  "repo/.ambience/a_services.py": `import ambictl

pumps = ambictl.LidlModule("//schemas/pump.lidl", "pump_schema")
pump_if = pumps.get_service("orchard::Pump")
clock_if = ambictl.LidlModule("//moved/clock.lidl", "clock_schema").get_service("orchard::Clock")
diary_if = ambictl.LidlModule("//core/diary.yaml", "diary_schema").get_service("orchard::Diary")
stale_if = ambictl.LidlModule("//gone.lidl", "gone_schema").get_service("orchard::Gone")

drip = pump_if.implement(name="drip_pump", cmake_target="drip", sync=False, deps={"clock": clock_if})
hand = pump_if.implement(name="hand_pump", cmake_target="hand", sync=True)
planner = pumps.get_service("orchard::Planner").implement(
    name="planner", sync=False, deps={"pump": pump_if, "diary": diary_if})
`,
  "repo/sites/.ambience/boards.py": `import os, subprocess

class Board(Platform):
    chip: str

    def __init__(self, chip):
        super().__init__(InMemoryLoader())
        self.chip = chip

    def make_deploy_node(self, node: Node, groups: [Group]):
        for group in groups:
            subprocess.Popen(["make", f"CHIP={self.chip:>8}", node.name, group.name]).wait()

here = os.path.join(os.getcwd(), "build")
board = Board("m4")
board.folder = here

platform(name="base", memories=Memories((0x8000 + 4 * 1024, 1 << 16), (0, 1)), node_services=[
    ExternService("clock", clock_if, sync=False), ExternService("diary", diary_if, sync=True)])
platform(name="nrf52_stake", inherit="base", native=board)
platform(name="x86_64_shed", inherit="base", importers=[
    importer(network="udp-internet", native=LwipUdpImporter)])
`,
};

export const site = `from ambictl import Network, NetworkType

network(native=Network("field", NetworkType.XBee, hop_cost=3000))
node(name="stake", platform="nrf52_stake", exporters=[
    exporter(network="field", address="0x0021", native=lambda: XbeeExporter("uart"))])
node(name="mast", platform="x86_64_shed",
     importers=[importer(network="field", native=lambda: XbeeImporter("uart"))],
     exporters=[exporter(network="udp-internet", address="127.0.0.1", native=LwipUdpExporter)])
node(name="office", platform="x86_64_shed",
     exporters=[exporter(network="rest-http", address="", native=RestExporter)])

serv_instance(name="pump", serv=drip, deps={"clock": "clock.localnode"})
serv_instance(name="spare", serv=hand, deps={"nonsense": "nothing"})
serv_instance(name="plan", serv=planner, deps={"pump": "pump", "diary": node_local})
export(service="pump", networks={"field": 0})
export(service="plan", networks={"rest-http": "/plan"})

season = "summer"
if season == "winter":
    deploy(node="office", groups=["pump"])
elif season == "summer":
    deploy(node="stake", groups=["pump"])
    deploy(node="mast", groups=[])
    deploy(node="office", groups=["", "plan"])
else:
    raise ValueError(season)
`;

export function importFrom(texts: Texts | ProjectFiles, folder = "/") {
  const entries = texts instanceof Map ? [...texts] : Object.entries(texts);
  const bytes = entries.map(([path, text]) => [path, new TextEncoder().encode(text)] as const);
  const { files, diagnostics } = importManifests(treeOf(new Map(bytes)), folder);
  const told = (wanted: string) =>
    diagnostics.filter(({ severity }) => severity === wanted).map(formatDiagnostic);
  const plan = files && loadProject(files).plan;
  return { files, diagnostics, plan, errors: told("error"), warnings: told("warning") };
}

/** With `python` as the deployment's only file. */
export function importSite(python: string, more: Texts = {}) {
  return importFrom({ ...shared, ...more, "repo/sites/east/site.py": python }, "/repo/sites/east");
}

/** Such as `vm/vm_priv!: a b`, where `!` marks the kernel's. */
export function groupsOf({ plan, errors }: ReturnType<typeof importFrom>): string[] {
  if (!plan) throw new Error(errors.join("\n"));
  return plan.groups
    .map(
      ({ node, name, kernel, instances }) =>
        `${node}/${name}${kernel ? "!" : ""}: ${instances.toSorted().join(" ")}`,
    )
    .sort();
}
