import { describe, expect, test } from "vitest";
import { planOf, readProject } from "../../../kernel/test/support/projects.ts";
import { loadScenario, renameEverywhere } from "../src/index.ts";

const greenhouse = readProject(new URL("../../../examples/greenhouse", import.meta.url));
const manifest = greenhouse.get("deployment.yaml");

/** The first error, or else the first claim that is unmet. */
function verdictOn(text: string, deployment = manifest) {
  const plan = planOf(new Map(greenhouse).set("deployment.yaml", deployment));
  const { scenario, diagnostics } = loadScenario("tests/t.yaml", text, plan);
  if (!scenario) return `error: ${diagnostics[0].message}`;
  return scenario.steps.find((step) => step.unmet)?.unmet;
}

const site = `fixed:
  networks:
    usb: { kind: serial, loss: 10% }
    web: { kind: websocket }
  nodes:
    shed: { platform: microbit-v2, networks: [usb] }
    hub: { platform: nodejs }
    tab: { platform: browser, networks: [web] }
  instances:
    probe: { service: probe, node: shed }
steps:
  - { placed: thermostat, node: [hub, tab], kernel: false, apart: probe, config: { target: 22 } }
  - { wired: thermostat.sensor, to: probe, kind: network, allows: [sample] }
  - { wired: thermostat.sensor, path: [tab, web, hub, usb, shed] }
  - { call: probe.sample, as: thermostat }
  - { traffic: usb, under: 1KiB }
  - { energy: shed, under: 1J }
`;

test("claims that hold are met", () => {
  expect(verdictOn(site)).toBeUndefined();
});

test.each([
  ["placed: probe, service: thermostat", "probe runs the service probe, expected thermostat"],
  ["placed: probe, node: [hub, tab]", "probe is on shed, expected hub or tab"],
  ["placed: probe, kernel: false", "probe is in the kernel, expected in an isolated group"],
  ["placed: probe, beside: thermostat", "probe and thermostat are in different groups"],
  ["placed: thermostat, config: { target: 1 }", "thermostat has target 22, expected 1"],
  ["wired: thermostat.sensor, to: other", "thermostat.sensor leads to probe, expected other"],
  ["wired: thermostat.sensor, kind: ipc", "is of kind network, expected ipc"],
  ["wired: thermostat.sensor, path: [tab]", "[tab, web, hub, usb, shed], expected [tab]"],
  ["wired: thermostat.sensor, allows: []", "allows [sample], expected []"],
  ["wired: thermostat.senser", "error: unknown wire 'thermostat.senser'"],
  ["placed: probe, apart: []", "error: the list for 'apart' is empty"],
  ["call: probe.sample, as: shed", "error: unknown instance 'shed'"],
  ["traffic: usb", "error: 'traffic' needs 'under' or 'over'"],
  ["traffic: usb, under: 1KB", "error: expected a size"],
  ["energy: shed, under: 5MJ", "error: expected an energy"],
  ["energy: shed, under: 1mJ, over: 2mJ", "error: no measure can be within these bounds"],
])("the claim %s gives: %s", (step, why) => {
  expect(verdictOn(`steps: [{ ${step} }]`)).toContain(why);
});

describe("what is fixed cannot be edited away", () => {
  test.each([
    ["usb", "cable", "cable is not one of the fixed networks: usb, web"],
    ["kind: serial", "kind: xbee", "usb is of kind xbee, but is fixed as serial"],
    ["kind: serial", "kind: serial, mtu: 999", "usb has an mtu of 999, but it is fixed at 256"],
    ["networks:\n", "networks:\n  air: { kind: xbee }\n", "air is not one of the fixed networks"],
    ["nodes:\n", "nodes:\n  pc: { platform: linux }\n", "pc is not one of the fixed nodes"],
    ["microbit-v2", "nodejs", "shed is a nodejs, but is fixed as a microbit-v2"],
    ["networks: [web]", "networks: [web, usb]", "tab is out of reach of usb: it can join web"],
    ["node: shed", "node: hub", "probe is on hub, expected shed"],
  ])("%j to %j", (from, to, why) => {
    const text = `${site.slice(0, site.indexOf("steps:"))}steps: [wait: 1s]`;
    expect(verdictOn(text, manifest.replaceAll(from, to))).toContain(why);
  });
});

test.each([
  ["network", "usb"],
  ["node", "shed"],
  ["node", "tab"],
  ["instance", "thermostat"],
  ["instance", "probe"],
] as const)("renaming the %s %s reaches every claim", (kind, name) => {
  const files = new Map(greenhouse).set("tests/t.yaml", site);
  const changed = new Map(renameEverywhere(files, { kind, name }, "other"));
  expect(verdictOn(changed.get("tests/t.yaml"), changed.get("deployment.yaml"))).toBeUndefined();
});

test("a claim may spell a load balancer and a device as the manifest does", () => {
  const deployment = `format: 1
nodes: { bit: { platform: microbit-v2 } }
instances: { front: { service: load_balancer, in: bit, deps: { a: local.led } } }`;
  const verdict = (step: string) => verdictOn(`steps: [{ ${step} }]`, deployment);
  expect(verdict("placed: front, service: load_balancer")).toBeUndefined();
  expect(verdict("placed: front, service: probe")).toContain("service load_balancer, expected");
  expect(verdict("wired: front.a, to: local.led")).toBeUndefined();
  expect(verdict("wired: front.a, to: local.button")).toContain("leads to bit.led");
});
