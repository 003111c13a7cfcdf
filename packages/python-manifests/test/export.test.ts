import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join, relative } from "node:path";
import { formatDiagnostic } from "@ambience/lidl-lang";
import {
  isProjectFile,
  loadProject,
  manifestFiles,
  type Plan,
  type ProjectFiles,
  platforms,
} from "@ambience/manifest-model";
import fc from "fast-check";
import { expect, test } from "vitest";
import { stringify } from "yaml";
import { exportManifests } from "../src/index.ts";
import { importFrom } from "./support/orchard.ts";

const examples = join(import.meta.dirname, "../../../examples");

function read(folder: string): [string, string][] {
  if (!existsSync(folder)) return [];
  return readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => relative(folder, join(entry.parentPath, entry.name)).replaceAll("\\", "/"))
    .filter(isProjectFile)
    .map((path) => [path, readFileSync(join(folder, path), "utf8")]);
}

/** The whole plan, but for where things are written and the order of a node's links. */
function meaningOf(plan: Plan | undefined): unknown {
  const text = JSON.stringify(plan ?? null, (key, value) => {
    if (key === "links" && Array.isArray(value)) {
      return value.map((link: unknown) => JSON.stringify(link)).sort();
    }
    if (key === "location" || key === "pictures") return undefined;
    return typeof value === "bigint" ? `${value}` : value;
  });
  return JSON.parse(text);
}

function expectRoundTrip(files: ProjectFiles, deployment: string, alone: boolean) {
  const exported = exportManifests(files, { deployment, alone });
  expect(exported.files, exported.diagnostics.map(formatDiagnostic).join("\n")).toBeDefined();
  const imported = importFrom(exported.files ?? new Map());
  expect(imported.errors).toEqual([]);
  expect(imported.diagnostics.map(({ code }) => code)).toEqual(
    exported.diagnostics.map(({ code }) => code),
  );
  expect(meaningOf(imported.plan)).toEqual(meaningOf(loadProject(files, { deployment }).plan));
  return imported.files;
}

const projects = [
  ...readdirSync(examples).map((name) => [name, new Map(read(join(examples, name)))] as const),
  ...readdirSync(join(examples, "lessons")).flatMap((name) => {
    const [starter = [], solution = []] = ["starter", "solution"].map((part) =>
      read(join(examples, "lessons", name, part)),
    );
    return [[name, new Map([...starter, ...solution])] as const];
  }),
].filter(([, files]) => files.has("deployment.yaml"));

test.each(projects)("%s comes back with the same plan and sources", (_, files) => {
  for (const deployment of manifestFiles(files)) expectRoundTrip(files, deployment, true);
  const again = expectRoundTrip(files, "deployment.yaml", false);
  const sources = [...files].filter(([path]) => /^(interfaces|services)\//.test(path));
  for (const [path, text] of sources) expect(again?.get(path)).toBe(text);
});

test("a board's updates come back, and its updater is no service of the project's", () => {
  const files = new Map(read(join(examples, "orchard")));
  const manifest = files.get("deployment.yaml") ?? "";
  files.set("deployment.yaml", manifest.replace("    sleep:", "    updates: true\n    sleep:"));
  const again = expectRoundTrip(files, "deployment.yaml", true);
  expect(again?.get("deployment.yaml")).toContain("updates: true");
  expect([...(again?.keys() ?? [])].filter((path) => /updater|registry/.test(path))).toEqual([]);
});

test("the greenhouse is plain DSL, but for what that lacks", () => {
  const { files } = exportManifests(new Map(read(join(examples, "greenhouse"))));
  expect(files?.get("deployment.py")).toMatchInlineSnapshot(`
    "# Interfaces and implementations
    greenhouse_mod = LidlModule("//interfaces/greenhouse.lidl", "greenhouse_schema")
    sensor_if = greenhouse_mod.get_service("greenhouse::sensor")
    probe_impl = sensor_if.implement(name="probe", sync=False)
    climate_if = greenhouse_mod.get_service("greenhouse::climate")
    thermostat_impl = climate_if.implement(name="thermostat", sync=False, deps={"sensor": sensor_if})

    # Networks
    network(native=Network("usb", NetworkType.XBee))
    network(native=Network("web", NetworkType.TCP))

    # Nodes
    platform(name="nodejs")
    platform(name="microbit-v2")
    platform(name="browser")
    node(
        name="hub",
        platform="nodejs",
        importers=[
            importer(network="usb", native=lambda: XbeeImporter("uart")),
            importer(network="web", native=None),
        ],
        exporters=[
            exporter(network="usb", address=None, native=lambda: XbeeExporter("uart")),
            exporter(network="web", address=None, native=None),
        ],
    )
    node(
        name="shed",
        platform="microbit-v2",
        importers=[importer(network="usb", native=lambda: XbeeImporter("uart"))],
        exporters=[exporter(network="usb", address=None, native=lambda: XbeeExporter("uart"))],
    )
    node(
        name="tab",
        platform="browser",
        importers=[importer(network="web", native=None)],
        exporters=[exporter(network="web", address=None, native=None)],
    )

    # Services
    serv_instance(name="probe", serv=probe_impl)
    serv_instance(name="thermostat", serv=thermostat_impl, deps={"sensor": "probe"})

    # Placement
    deploy(node="hub", groups=[])
    group(name="drivers", services=["probe"])
    deploy(node="shed", groups=["drivers"])
    deploy(node="tab", groups=["", "thermostat"])

    # What the DSL cannot say. The original ignores it, and \`ambience import\` reads it.
    ambience_studio = {
        "format": 1,
        "networks": {"usb": {"kind": "serial"}, "web": {"kind": "websocket", "latency": "2ms"}},
        "groups": {"thermostat_group": {"name": "thermostat"}},
        "instances": {"thermostat": {"config": {"target": 22}}},
        "files": {
            "README.md": None,
            "interfaces/greenhouse.lidl": None,
            "services/probe/probe.cpp": None,
            "services/probe/service.yaml": None,
            "services/thermostat/service.yaml": None,
            "services/thermostat/thermostat.cpp": None,
            "tests/morning.yaml": None,
        },
    }
    "
  `);
});

const services: [string, string][] = [
  [
    "interfaces/a b/if.lidl",
    "service base { get() -> u8; }\nservice more : base { put(x: u8) -> bool; }",
  ],
  [
    "services/leaf/service.yaml",
    "implements: more\nconfig: { label: string, big: u64, part: f32 }",
  ],
  [
    "services/class/service.yaml",
    "implements: base\nneeds: { next-one: base, disk: 'ambience::storage' }",
  ],
  ["services/leaf/leaf.cpp", ""],
  ["services/class/class.cpp", ""],
];

/** Few, and alike, so that they meet the DSL's own names and each other. */
const names = fc.constantFrom(
  ..."a b a_group b_group a_priv b_priv a_group_2 true null rest-http udp-internet localnode linux".split(
    " ",
  ),
);
const someNames = (minLength: number) => fc.uniqueArray(names, { minLength, maxLength: 4 });
const labels = fc.oneof(
  fc.string({ unit: "binary", maxLength: 6 }),
  fc.constantFrom('"""\nexec("x")#', "007", "null", "", "a\\", "{x}", "1.0", "\r\u2028", ": #"),
);

const manifests = fc.gen().map((g) => {
  const one = <T>(...options: T[]) => g(() => fc.noBias(fc.constantFrom(...options))) as T;
  const each = <T>(keys: string[], make: (key: string) => T) =>
    new Map(keys.map((key) => [key, make(key)]));
  const networks = each(g(someNames, 1), () => ({
    kind: one("udp", "websocket", "serial", "serial", "radio", "xbee"),
    cost: one(undefined, 0, 2.5, 1000, 7),
    loss: one(undefined, "10%", 0.25),
  }));
  const nodes = each(g(someNames, 1), () => {
    const platform = one(...platforms);
    const fitting = [...networks].filter(([, { kind }]) =>
      platform.links.some((link) => link === kind),
    );
    const link = () => ({
      role: one(undefined, undefined, "calls", "serves"),
      address: one(undefined, "127.0.0.1:9", "/dev/x"),
    });
    return {
      platform: platform.name,
      networks: each(
        fitting.map(([name]) => name),
        link,
      ),
    };
  });
  const groups = each(g(someNames, 0), () => ({
    node: one(...nodes.keys()),
    kernel: one(true, false),
    watchdog: one(undefined, "5 ms"),
  }));
  const all = g(someNames, 0);
  const instances = each(all, (name) => {
    const server = one(...all, ...all, "shop");
    const wire = one<unknown>(server, server, { to: server, allow: ["get"] });
    const disk = `${one("local", ...nodes.keys())}.storage`;
    const config = {
      label: g(() => labels),
      big: one(1n, 2n ** 64n - 1n),
      part: one(0.1, 1e-9, -Infinity),
    };
    const kinds = [
      { service: "leaf", config },
      { service: "class", deps: { "next-one": wire, disk } },
      { service: "load_balancer", deps: { [name]: server } },
    ];
    return { ...one(kinds[0], ...kinds), in: one(...groups.keys(), ...nodes.keys()) };
  });
  const gateways = [...nodes]
    .filter(([, { platform }]) => platform === "nodejs")
    .map(([name]) => name);
  const exports = each(gateways.length > 0 ? all.slice(0, 1) : [], () => ({
    via: one(...gateways),
  }));
  const imports = each(gateways.length > 0 ? ["shop"] : [], () => ({
    implements: "base",
    via: one(...gateways),
    url: "https://example.invalid/v1",
    simulated: { get: 7 },
  }));
  const security = one(undefined, { encrypt: false });
  return stringify(
    { format: 1, security, networks, nodes, groups, instances, imports, exports },
    { doubleQuotedAsJSON: true },
  );
});

test("any manifest comes back with the same plan", () => {
  const property = fc.property(manifests, fc.boolean(), (manifest, alone) => {
    const files = new Map([...services, ["deployment.yaml", manifest]]);
    fc.pre(loadProject(files).plan !== undefined);
    expectRoundTrip(files, "deployment.yaml", alone);
  });
  fc.assert(property, { seed: 8, numRuns: 40, endOnFailure: true });
});

test("a scenario that rolls out another manifest stays behind", () => {
  const files = new Map([
    ["deployment.yaml", "format: 1"],
    ["deployment-next.yaml", "format: 1"],
    ["tests/rolls.yaml", "steps: [rollout: next]"],
    ["tests/waits.yaml", "steps: [wait: 1s]"],
  ]);
  const again = expectRoundTrip(files, "deployment.yaml", false);
  expect([...again.keys()].sort()).toEqual(["deployment.yaml", "tests/waits.yaml"]);
});
