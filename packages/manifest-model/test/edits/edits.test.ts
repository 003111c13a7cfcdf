import { describe, expect, test } from "vitest";
import {
  applyEdit,
  EditError,
  freeName,
  isProjectFile,
  isValidName,
  loadProject,
  type Manifest,
  type ManifestEdit,
  newServiceFiles,
} from "../../src/index.ts";
import {
  filesOf,
  greenhouse,
  load,
  planOf,
  problemsOf,
  replaced,
  variant,
} from "../support/project.ts";

const edited = (text: string, ...edits: ManifestEdit[]) => edits.reduce(applyEdit, text);
const setTarget = (value?: bigint | number | string): ManifestEdit => ({
  type: "set",
  kind: "instance",
  name: "thermostat",
  field: ["config", "target"],
  value,
});

test.each(["", "format: 1\n"])("drawing on %j gives a tidy file", (empty) => {
  const drawn = edited(
    empty,
    { type: "add-node", name: "shed", platform: "microbit-v2" },
    { type: "add-instance", name: "probe", service: "probe", in: "shed" },
    { type: "add-node", name: "hub", platform: "nodejs" },
    { type: "add-node", name: "tab", platform: "browser" },
    { type: "add-instance", name: "thermostat", service: "thermostat", in: "tab" },
    setTarget(22),
    { type: "wire", client: "thermostat", slot: "sensor", server: "probe" },
    { type: "add-group", name: "drivers", node: "shed", kernel: true },
    { type: "move-instance", instance: "probe", in: "drivers" },
    { type: "add-network", name: "usb", kind: "serial" },
    { type: "add-network", name: "web", kind: "websocket" },
    { type: "set", kind: "network", name: "web", field: ["latency"], value: "2ms" },
    { type: "join", node: "shed", network: "usb" },
    { type: "join", node: "hub", network: "usb" },
    { type: "join", node: "hub", network: "web" },
    { type: "join", node: "tab", network: "web" },
  );
  expect(drawn).toBe(variant(" # also works in hub", ""));
});

test.each<[ManifestEdit, string, string]>([
  [{ type: "move-instance", instance: "thermostat", in: "hub" }, "in: tab", "in: hub"],
  [{ type: "move-group", group: "drivers", node: "hub" }, "node: shed", "node: hub"],
  [{ type: "unwire", client: "thermostat", slot: "sensor" }, "    deps: { sensor: probe }\n", ""],
  [{ type: "unwire", client: "probe", slot: "sensor" }, "", ""],
  [{ type: "join", node: "hub", network: "web" }, "", ""],
  [{ type: "leave", node: "hub", network: "usb" }, "[usb, web]", "[web]"],
  [{ type: "leave", node: "shed", network: "usb" }, ", networks: [usb] }", " }"],
  [
    { type: "set", kind: "network", name: "usb", field: ["cost"], value: "5" },
    "serial",
    "serial, cost: 5",
  ],
  [{ type: "set", kind: "group", name: "drivers", field: ["kernel"] }, ", kernel: true", ""],
  [
    {
      type: "set",
      kind: "node",
      name: "hub",
      field: ["networks", "web", "address"],
      value: "127.0.0.1:80",
    },
    "[usb, web]",
    "{ usb: {}, web: { address: 127.0.0.1:80 } }",
  ],
  [setTarget("22"), "22", '"22"'],
  [setTarget(2n ** 64n - 1n), "22", "18446744073709551615"],
  [setTarget(Number.NEGATIVE_INFINITY), "22", "-.inf"],
  [setTarget("a }\nb: c"), "22", '"a }\\nb: c"'],
  [setTarget(), "    config: { target: 22 }\n", ""],
])("edit %# changes only its own words", (edit, from, to) => {
  expect(applyEdit(greenhouse, edit)).toBe(variant(from, to));
  const oldMac = (text: string) => text.replaceAll("\n", "\r");
  expect(applyEdit(oldMac(greenhouse), edit)).toBe(oldMac(variant(from, to)));
});

describe("in block style", () => {
  const text = `format: 1
networks:
    usb:
        kind: serial
        # cost: 5

    web:
        kind: udp
nodes: {} # none yet
instances:
    # The first.
    a:
        service: s # its own
        in: hub
        deps: # wiring
            peer: a
        config:
            note: |
                one
`;
  test.each<[ManifestEdit, string, string]>([
    [
      { type: "add-network", name: "air", kind: "radio" },
      "nodes:",
      "\n    air:\n        kind: radio\nnodes:",
    ],
    [
      { type: "add-node", name: "hub", platform: "linux" },
      " {} # none yet",
      " # none yet\n    hub: { platform: linux }",
    ],
    [
      { type: "unwire", client: "a", slot: "peer" },
      " # wiring\n            peer: a",
      " {} # wiring",
    ],
    [
      { type: "set", kind: "instance", name: "a", field: ["config", "note"], value: "two" },
      "|\n                one",
      "two",
    ],
    [
      { type: "set", kind: "instance", name: "a", field: ["config", "n"], value: 1 },
      " one\n",
      " one\n            n: 1\n",
    ],
    [
      { type: "remove", kind: "instance", name: "a" },
      text.slice(text.indexOf("instances:")),
      "instances: {}\n    # The first.\n",
    ],
  ])("%j", (edit, from, to) => {
    expect(applyEdit(text, edit)).toBe(replaced(text, from, to));
  });
});

test("a file of comments keeps them", () => {
  expect(applyEdit("\uFEFF# a\r\n# b", { type: "add-network", name: "n", kind: "udp" })).toBe(
    "\uFEFF# a\r\n# b\r\nformat: 1\r\n\r\nnetworks:\r\n  n: { kind: udp }\r\n",
  );
});

test("removing a node removes what is on it, and the wires to that", () => {
  const { manifest } = load(applyEdit(greenhouse, { type: "remove", kind: "node", name: "shed" }));
  expect(manifest).toMatchObject({
    nodes: [{ name: "hub" }, { name: "tab" }],
    groups: [],
    instances: [{ name: "thermostat" }],
  });
  expect(manifest?.instances[0]?.deps).toEqual({});
});

test("a rename leaves alone what only shares the name, and follows a node into its devices", () => {
  expect(applyEdit(greenhouse, { type: "rename", kind: "instance", name: "probe", to: "p" })).toBe(
    replaced(variant("  probe:", "  p:"), "sensor: probe", "sensor: p"),
  );
  const wired = variant("sensor: probe", "sensor: shed.thermometer");
  expect(applyEdit(wired, { type: "rename", kind: "node", name: "shed", to: "barn" })).toBe(
    wired.replaceAll("shed", "barn"),
  );
});

test("an edit at an anchor leaves its aliases as they were", () => {
  const text = (a: string, b: string) =>
    `format: 1\nnodes: { m: { platform: linux }, n: { platform: linux } }\ninstances:\n${a}  b: { ${b} }\n`;
  const original = text("  a: &a { service: s, in: m }\n", "<<: *a");
  const move = (instance: string) =>
    applyEdit(original, { type: "move-instance", instance, in: "n" });
  expect(move("b")).toBe(text("  a: &a { service: s, in: m }\n", "<<: *a, in: n"));
  expect(move("a")).toBe(text("  a: &a { service: s, in: n }\n", "<<: *a, in: m"));
  expect(applyEdit(original, { type: "remove", kind: "instance", name: "a" })).toBe(
    text("", "<<: { service: s, in: m }"),
  );
});

test.each<[ManifestEdit, string]>([
  [{ type: "add-node", name: "hub", platform: "linux" }, "'hub' is taken by a node"],
  [{ type: "add-group", name: "hub", node: "hub" }, "'hub' is taken by a node"],
  [{ type: "add-network", name: "a: b", kind: "udp" }, "not a valid name"],
  [{ type: "rename", kind: "instance", name: "probe", to: "thermostat" }, "taken by an instance"],
  [{ type: "rename", kind: "node", name: "hub", to: "" }, "not a valid name"],
  [{ type: "move-instance", instance: "probe", in: "moon" }, "no group or node named 'moon'"],
  [{ type: "move-group", group: "probe", node: "hub" }, "no group named 'probe'"],
  [{ type: "wire", client: "probe", slot: "a", server: "toString" }, "no instance named"],
  [{ type: "join", node: "hub", network: "air" }, "no network named 'air'"],
  [{ type: "remove", kind: "network", name: "hub" }, "no network named 'hub'"],
  [{ type: "set", kind: "node", name: "hub", field: ["platform"] }, "missing the key 'platform'"],
  [{ type: "set", kind: "node", name: "hub", field: ["colour"], value: 1 }, "unknown key 'colour'"],
  [{ type: "set", kind: "node", name: "hub", field: [] }, "Name the field"],
])("%j is refused", (edit, words) => {
  expect(() => applyEdit(greenhouse, edit)).toThrow(EditError);
  expect(() => applyEdit(greenhouse, edit)).toThrow(words);
});

test.each([
  [variant("kind: serial", "kynd: serial"), "Mend line 4 first: unknown key 'kynd'"],
  [variant("format: 1", "format: 2"), "format 2 is newer"],
  ["- a list", "Mend line 1 first"],
])("a broken file is not edited: %#", (text, words) => {
  expect(() => applyEdit(text, setTarget(1))).toThrow(words);
});

test("a free name is valid, and unlike any other of any kind", () => {
  const long = "x".repeat(128);
  const text = edited(
    greenhouse,
    ...["hub2", "n1", long].map((name) => ({ type: "add-network", name, kind: "udp" }) as const),
  );
  const names = ["new", "probe", "hub", "n1", long].map((base) =>
    freeName(load(text).manifest as Manifest, base),
  );
  expect(names).toEqual(["new", "probe2", "hub3", "n1_2", `${long.slice(1)}2`]);
  expect(names.filter(isValidName)).toEqual(names);
});

describe("a new service", () => {
  test("checks and can be placed under any name, and overwrites nothing", () => {
    const files = filesOf();
    const names = [
      "pump",
      "farm",
      "a-b",
      "a_b",
      "A--B-",
      "struct",
      "service",
      "u8",
      "class",
      "app",
      "x".repeat(128),
    ];
    for (const name of names) {
      for (const [path, text] of newServiceFiles(name, files)) {
        expect([...files.keys()].map((each) => each.toLowerCase())).not.toContain(
          path.toLowerCase(),
        );
        expect(isProjectFile(path)).toBe(true);
        files.set(path, text);
      }
    }
    const additions = names.map(
      (name) => ({ type: "add-instance", name, service: name, in: "hub" }) as const,
    );
    const project = loadProject(files.set("deployment.yaml", edited(greenhouse, ...additions)));
    expect(problemsOf(project)).toEqual([]);
    expect(project.plan?.services).toHaveLength(planOf().services.length + names.length);
  });

  test.each([
    ["../up", "not a valid name"],
    ["Probe", "already a service"],
  ])("cannot be called %s", (name, words) => {
    expect(() => newServiceFiles(name, filesOf())).toThrow(words);
  });
});
