import { type ManifestEdit, platforms } from "@ambience/manifest-model";
import { describe, expect, test } from "vitest";
import { connectionOf, type Origin, takersOf } from "../src/canvas/dragging/connections.ts";
import { litBy } from "../src/canvas/lighting.ts";
import { forecast } from "../src/project/forecast.ts";
import { missingLinks } from "../src/project/missing-links.ts";
import { dependentsOf } from "../src/project/removal.ts";
import { keyOf, type Selection, thingOf } from "../src/shell/view.ts";
import { networkFacts } from "../src/wording.ts";
import { farm, modelOf, sourcesOf } from "./support/farm.ts";

const wire: Origin = { kind: "wire", client: "thermostat", slot: "sensor" };
const move = (instance: string, to: string): ManifestEdit => ({
  type: "move-instance",
  instance,
  in: to,
});

describe("a drag's forecast", () => {
  test("says which calls change", () => {
    expect(forecast(sourcesOf(), [move("thermostat", "shed")])).toEqual({
      faults: [],
      cures: [],
      changes: ["thermostat → probe: network becomes IPC"],
    });
    expect(forecast(sourcesOf(), [move("thermostat", "hub")]).changes).toEqual([
      "thermostat → probe: now over usb",
    ]);
  });

  test("says why a drop cannot work", () => {
    expect(forecast(sourcesOf(), [move("lamp", "hub")]).faults).toEqual([
      expect.stringContaining("has no device 'led'"),
    ]);
  });

  test("names the link that is missing", () => {
    const island = farm.replace("\ngroups:", "  attic: { platform: nodejs }\n\ngroups:");
    expect(forecast(sourcesOf(island), [move("thermostat", "attic")])).toMatchObject({
      faults: [expect.stringContaining("no route")],
      cures: [expect.stringMatching(/^Link attic and shed by /)],
    });
  });
});

describe("the offer of a link", () => {
  const pair = (a: string, b: string, networks = "") => `format: 1
networks: { ${networks} }
nodes: { a: { platform: ${a} }, b: { platform: ${b} }, hub: { platform: nodejs } }
instances:
  probe: { service: probe, in: b }
  thermostat: { service: thermostat, in: a, deps: { sensor: probe } }
`;
  function cure(text: string): string | undefined {
    const [missing, ...others] = missingLinks(modelOf(text));
    expect(others).toEqual([]);
    expect(modelOf(text, missing?.cure?.edits).errors, text).toEqual([]);
    return missing?.cure?.title;
  }

  test("gives a route between any two kinds of platform", () => {
    const kinds = new Map(platforms.map(({ name, links }) => [`${links}`, name]));
    for (const a of kinds.values()) {
      for (const b of kinds.values()) expect(cure(pair(a, b))).toBeDefined();
    }
  });

  test("uses a network that one end is on, and lifts a role that is in the way", () => {
    const lan = "lan: { kind: udp }";
    expect(cure(pair("linux", "linux, networks: [lan]", lan))).toBe("Join a to lan");
    const deaf = pair("linux, networks: [lan]", "linux, networks: { lan: { role: calls } }", lan);
    expect(cure(deaf)).toBe("Let a call b on lan");
  });

  test("is not made for a wire that has a route, or the wrong interface", () => {
    expect(missingLinks(modelOf())).toEqual([]);
    expect(missingLinks(modelOf(farm.replace("sensor: probe", "sensor: lamp")))).toEqual([]);
  });
});

describe("a connection", () => {
  const model = modelOf();
  const rect = { x: 0, y: 0, width: 0, height: 0 };
  const on = (name: string) => ({
    node: "shed",
    service: { name, service: name, rect, slots: [] },
  });

  test("is made only to a matching interface", () => {
    expect(connectionOf(wire, on("probe"), model)?.edits).toMatchObject([{ server: "probe" }]);
    expect(connectionOf(wire, on("lamp"), model)).toEqual({
      words: "sensor needs farm::sensor, but lamp implements farm::light.",
      edits: [],
    });
    expect(connectionOf(wire, { node: "shed", device: "shed.led" }, model)?.edits).toEqual([]);
    expect(takersOf(wire, model).map(keyOf)).toEqual(["instance:probe", "node:shed"]);
  });

  test("joins only a network that the platform has a link for", () => {
    const shed: Origin = { kind: "node", name: "shed" };
    expect(connectionOf(shed, { network: "web" }, model)).toEqual({
      words: "micro:bit v2 has no WebSocket link, only Serial, Radio, XBee.",
      edits: [],
    });
    expect(takersOf({ kind: "network", name: "usb" }, model)).toEqual([
      { kind: "node", name: "tab" },
    ]);
  });
});

test("a selected wire lights its route and its forwarder", () => {
  const lit = litBy(new Map([[keyOf(wire), wire]]), modelOf().bindings);
  expect(Object.fromEntries(lit)).toEqual({
    "instance:thermostat": "route",
    "link:tab:web": "route",
    "network:web": "route",
    "link:hub:web": "route",
    "node:hub": "forwarder",
    "link:hub:usb": "route",
    "network:usb": "route",
    "link:shed:usb": "route",
    "instance:probe": "route",
  });
  for (const key of [...lit.keys(), keyOf(wire)]) expect(keyOf(thingOf(key) ?? wire)).toBe(key);
});

test.each<[Selection[], object]>([
  [
    [{ kind: "node", name: "shed" }],
    {
      contents: ["group drivers", "service probe", "service lamp"],
      unwired: ["thermostat.sensor → probe"],
      scenarios: ["tests/day.yaml names probe"],
    },
  ],
  [[{ kind: "node", name: "hub" }], { cutOff: ["thermostat.sensor → probe"] }],
  [[{ kind: "link", node: "tab", network: "web" }], { cutOff: ["thermostat.sensor → probe"] }],
  [[{ kind: "node", name: "tab" }, { kind: "instance", name: "thermostat" }, wire], {}],
  [[wire], {}],
])("deleting %j shows what depends on it", (things, expected) => {
  const found = Object.entries(dependentsOf(sourcesOf(), modelOf(), things));
  expect(Object.fromEntries(found.filter(([, lines]) => lines.length > 0))).toEqual(expected);
});

test.each(["0.02", "2%"])("a network with a loss of %s says so", (loss) => {
  const [network] = modelOf(farm.replace("serial }", `serial, loss: ${loss} }`)).manifest.networks;
  expect(network && networkFacts(network)).toBe("Serial · 2% loss");
});
