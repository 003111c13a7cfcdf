import { expect, test } from "vitest";
import {
  loadProject,
  type ProjectFiles,
  type Renamable,
  renameEverywhere,
} from "../../src/index.ts";
import { filesOf, greenhouse, problemsOf, replaced } from "../support/project.ts";

const manifest = replaced(
  greenhouse,
  "networks: [usb] }",
  "networks: [usb], devices: { lamp: { kind: led, pin: P0 } } }",
);
const scenario = `# probe, shed and usb in a comment
steps:
  - call: probe.sample # the first
  - { call: "thermostat.advice", with: { room: probe.sample } }
  - cut: &line usb
  - heal: *line
  - restart: shed
  - call: shed.lamp.toggle
  - check: shed.lamp
    expect: true
`;
const files = filesOf(manifest, {
  "deployment-hub.yaml": replaced(manifest, "in: tab", "in: hub"),
  "tests/day.yaml": scenario,
});

function renamed(what: Renamable, to: string, from: ProjectFiles = files): ProjectFiles {
  const next = new Map(from);
  for (const [path, text] of renameEverywhere(from, what, to)) {
    if (text === null) next.delete(path);
    else next.set(path, text);
  }
  return next;
}

test.each<[Renamable["kind"], string, string[]]>([
  ["instance", "probe", ["  - call: fresh.sample # the first"]],
  ["instance", "thermostat", ['  - { call: "fresh.advice", with: { room: probe.sample } }']],
  ["network", "usb", ["  - cut: &line fresh", "  - heal: fresh"]],
  ["node", "shed", ["  - restart: fresh", "  - call: fresh.lamp.toggle", "  - check: fresh.lamp"]],
  ["device", "shed.lamp", ["  - call: shed.fresh.toggle", "  - check: shed.fresh"]],
  ["group", "drivers", []],
  ["service", "probe", []],
])("renaming the %s %s reaches every manifest and scenario", (kind, name, lines) => {
  const next = renamed({ kind, name }, "fresh");
  const after = next.get("tests/day.yaml")?.split("\n");
  expect(after?.filter((line, index) => line !== scenario.split("\n")[index])).toEqual(lines);
  for (const deployment of ["deployment.yaml", "deployment-hub.yaml"]) {
    expect(next.get(deployment)).toContain("fresh");
    expect(next.get(deployment)).toContain("# also works in hub");
    expect(problemsOf(loadProject(next, { deployment }))).toEqual([]);
  }
});

test.each<[Renamable["kind"], string, string, string]>([
  ["network", "usb", "{ degrade: NAME, loss: 1 }", "fresh"],
  ["node", "shed", "{ cut: usb, at: NAME }, { power-off: NAME }, { power-on: NAME }", "fresh"],
  ["node", "shed", "{ crash: NAME.devices }", "fresh"],
  ["group", "drivers", "{ crash: NAME }", "fresh"],
  ["instance", "thermostat", "{ crash: NAME }", "fresh"],
  ["instance", "drivers", "{ crash: NAME }", "drivers"],
  ["service", "probe", "{ placed: probe, service: NAME }", "fresh"],
  ["instance", "probe", "{ placed: thermostat, service: NAME }", "probe"],
])("renaming the %s %s makes %s name %s", (kind, name, steps, expected) => {
  const about = (subject: string) => `steps: [${steps.replaceAll("NAME", subject)}]`;
  const from = new Map(files).set("tests/faults.yaml", about(name));
  expect(renamed({ kind, name }, "fresh", from).get("tests/faults.yaml")).toBe(about(expected));
});

test("a service's folder moves, and its instances keep their names", () => {
  const from = new Map(files).set("services/probe/probe.hpp", "// kept");
  const next = renamed({ kind: "service", name: "probe" }, "gauge", from);
  expect([...next.keys()].filter((path) => /probe|gauge/.test(path)).sort()).toEqual([
    "services/gauge/gauge.cpp",
    "services/gauge/probe.hpp",
    "services/gauge/service.yaml",
  ]);
  expect(next.get("deployment.yaml")).toBe(replaced(manifest, "service: probe", "service: gauge"));
});

test("what includes a service's files follows its folder", () => {
  const including = (folder: string) => ({
    "services/other/other.cpp": `#include "../${folder}/probe.hpp" // "../probe/probe.hpp"
 # include"../${folder}/${folder}.cpp"
#include "../probe/missing.hpp"
#include "./parts/own.hpp"
`,
    "services/other/parts/own.hpp": `#include "../../${folder}/probe.hpp"\n`,
  });
  const from = new Map([...files, ...Object.entries(including("probe"))])
    .set("services/probe/probe.hpp", '#include "../probe/units.hpp"\n#include "./units.hpp"')
    .set("services/probe/units.hpp", "");
  expect(
    Object.fromEntries(renamed({ kind: "service", name: "probe" }, "gauge", from)),
  ).toMatchObject({
    ...including("gauge"),
    "services/gauge/probe.hpp": '#include "units.hpp"\n#include "./units.hpp"',
  });
});

test.each<[Renamable, string, Record<string, string>, RegExp]>([
  [{ kind: "service", name: "probe" }, "Relay", {}, /already a service/],
  [{ kind: "service", name: "probe" }, "../x", {}, /not a valid name/],
  [
    { kind: "node", name: "shed" },
    "barn",
    { "deployment-b.yaml": manifest.replaceAll("hub", "barn") },
    /deployment-b.yaml: .*taken by a node/,
  ],
  [{ kind: "node", name: "shed" }, "barn", { "tests/b.yaml": "[shed" }, /tests\/b.yaml: Mend it/],
])("renaming %j to %s is refused as a whole", (what, to, others, message) => {
  const from = new Map([...files, ...Object.entries(others)]);
  expect(() => renameEverywhere(from, what, to)).toThrow(message);
});

test("a broken file that does not hold the name is no obstacle", () => {
  const from = new Map(files).set("tests/b.yaml", "[oops");
  expect(renamed({ kind: "node", name: "shed" }, "barn", from).get("tests/b.yaml")).toBe("[oops");
});
