import { describe, expect, test } from "vitest";
import {
  allRoutes,
  applyEdit,
  knowsOfSleep,
  loadProject,
  loadScenario,
  sleepDutiesOf,
  sleepRolesOf,
} from "../../src/index.ts";
import { filesOf, problemsOf } from "../support/project.ts";

const field = (sleep = "every: 2s, awake: 50ms", more = "") => `format: 1
networks: { usb: { kind: serial }, air: { kind: radio } }
nodes:
  desk: { platform: nodejs, networks: [usb] }
  hub: { platform: microbit-v2, networks: [usb, air] }
  shed: { platform: microbit-v2, networks: [air], sleep: { ${sleep} } }
  barn: { platform: microbit-v2, networks: [air] }
instances:
  probe: { service: probe, in: shed }
  thermostat: { service: thermostat, in: desk, deps: { sensor: probe } }
${more}`;

const load = (manifest: string, files = {}) => loadProject(filesOf(manifest, files));
const watcher = {
  "services/watcher/service.yaml": "implements: farm::sensor\nneeds: { list: ambience::registry }",
  "services/watcher/watcher.cpp": "",
};
const watching = (server: string, place = "desk") =>
  load(
    field(undefined, `  watcher: { service: watcher, in: ${place}, deps: { list: ${server} } }`),
    watcher,
  );

test("the last awake node holds a sleeper's calls, and other boards know nothing of it", () => {
  const { plan, diagnostics } = load(field());
  expect(diagnostics).toEqual([]);
  const [barn, desk, hub, shed] = plan.nodes;
  const route = ["desk", "usb", "hub", "air", "shed"];
  expect(shed.sleep).toEqual({ everyMicros: 2e6, awakeMicros: 50_000 });
  expect(sleepRolesOf(plan, hub)).toEqual({ woken: [], held: [route], called: [] });
  expect(sleepRolesOf(plan, shed).woken).toEqual([route]);
  expect(sleepRolesOf(plan, desk).called).toEqual([route]);
  expect([barn, desk, hub, shed].map((node) => knowsOfSleep(plan, node))).toEqual([
    false,
    true,
    true,
    true,
  ]);
  expect(plan.instances.filter(({ inKernel }) => inKernel)).toMatchObject([
    { name: "hub.registry" },
  ]);
});

test("a holder's registry is not told of a sleeper's updater", () => {
  const { plan } = load(field().replace("sleep:", "updates: true, sleep:"));
  expect(plan.instances).toContainEqual(expect.objectContaining({ name: "shed.updater" }));
  const hub = plan.nodes.find(({ name }) => name === "hub");
  expect(sleepDutiesOf(plan, hub).sleepers).toMatchObject([{ name: "shed", services: ["probe"] }]);
});

describe("a route", () => {
  const chain = (beside: string) => `format: 1
networks: { a: { kind: udp, cost: 1 }, b: { kind: udp, cost: 1 }, c: { kind: udp } }
nodes:
  near: { platform: nodejs, networks: [a] }
  middle: { platform: nodejs, networks: [a, b], sleep: { every: 2s, awake: 1s } }
  far: { platform: nodejs, networks: [b, c] }
${beside}
instances:
  probe: { service: probe, in: far }
  thermostat: { service: thermostat, in: near, deps: { sensor: probe } }
`;

  test("goes round a sleeper, and so does every fallback", () => {
    const { plan } = load(chain("  spare: { platform: nodejs, networks: [a, c] }"));
    expect(allRoutes(plan)).toEqual([["near", "a", "spare", "c", "far"]]);
  });

  test("between two sleepers goes by a node that stays awake, even on one network", () => {
    const both = field()
      .replace("in: desk", "in: barn")
      .replace("networks: [air] }", "networks: [air], sleep: { every: 1s, awake: 9ms } }");
    expect(allRoutes(load(both).plan)).toEqual([["barn", "air", "hub", "air", "shed"]]);
    expect(load(both.replace("[usb, air]", "[usb]")).diagnostics).toMatchObject([
      { code: "no-route", hint: expect.stringContaining("add one to 'air'") },
    ]);
  });

  test("that only a sleeper could give is an error at the wire", () => {
    expect(load(chain("")).diagnostics).toMatchObject([
      {
        code: "no-route",
        start: { line: 10 },
        hint: expect.stringContaining("passes no calls on: remove 'sleep' from 'middle'"),
      },
    ]);
  });
});

test("a sleeper whose calls are not encrypted is warned that another node can read them", () => {
  const inClear = (manifest: string) => load(`${manifest}security: { encrypt: false }\n`);
  expect(inClear(field()).diagnostics).toMatchObject([
    { code: "readable-requests", severity: "warning", message: expect.stringContaining("'hub'") },
  ]);
  expect(inClear(field().replace("in: desk", "in: hub")).diagnostics).toEqual([]);
});

describe("a sleep that outlasts the usual deadline", () => {
  const slow = field("every: 1min, awake: 50ms");

  test("warns at the wire, and says how to set a longer one", () => {
    const { diagnostics, plan } = load(slow);
    expect(plan).toBeDefined();
    expect(diagnostics).toMatchObject([
      { code: "short-deadline", hint: expect.stringContaining("ae::within(125s, deps.sensor)") },
    ]);
  });

  test("does not warn of a service that sets deadlines", () => {
    const source = { "services/thermostat/thermostat.cpp": "ae::within(2min, deps.sensor)" };
    expect(load(slow, source).diagnostics).toEqual([]);
  });

  test.each([
    ["20s", "Ambience-Within: 60s"],
    ["2min", "60s at most"],
  ])("of %s warns at an export", (every, hint) => {
    const exported = field(`every: ${every}, awake: 50ms`, "exports: { probe: { via: desk } }");
    expect(load(exported).diagnostics.at(-1).hint).toContain(hint);
  });
});

test("a link that stays powered warns", () => {
  expect(problemsOf(load(field().replace("kind: radio", "kind: xbee")))).toEqual([
    expect.stringContaining("the xbee link to 'air' draws 28 mA even while 'shed' sleeps"),
  ]);
});

test.each(["every: 1ms, awake: 1ms", "every: 8d, awake: 1s", "every: 1s, awake: 0", "every: 1s"])(
  "'%s' is refused",
  (sleep) => {
    expect(load(field(sleep)).diagnostics).toMatchObject([{ severity: "error" }]);
  },
);

describe("a registry", () => {
  test("is wired to from afar, or as the client's own", () => {
    const toIt = (project) => project.plan.bindings.find(({ client }) => client === "watcher");
    expect(toIt(watching("hub.registry"))).toMatchObject({
      server: "hub.registry",
      kind: "network",
    });
    expect(toIt(watching("local.registry", "hub"))).toMatchObject({
      server: "hub.registry",
      kind: "ipc",
    });
  });

  test("is exported by an edit, and named in a scenario", () => {
    const { plan } = load(
      applyEdit(field(), { type: "export", instance: "hub.registry", via: "desk" }),
    );
    expect(plan.exports).toMatchObject([{ path: ["desk", "usb", "hub"] }]);
    const calling = (node: string) =>
      loadScenario("t.yaml", `steps: [{ call: ${node}.registry.list }]`, plan, "deployment.yaml");
    expect(calling("hub").diagnostics).toEqual([]);
    expect(calling("barn").diagnostics).toMatchObject([{ message: "node 'barn' has no registry" }]);
  });

  test("is missing from a node that holds nothing", () => {
    expect(problemsOf(watching("barn.registry"))).toEqual([
      expect.stringContaining("node 'barn' has no registry"),
    ]);
  });

  test("keeps its name from devices", () => {
    const devices = "devices: { registry: { kind: led, pin: P1 } }, networks: [usb, air]";
    expect(load(field().replace("networks: [usb, air]", devices)).diagnostics).toMatchObject([
      { code: "name-clash" },
    ]);
  });
});
