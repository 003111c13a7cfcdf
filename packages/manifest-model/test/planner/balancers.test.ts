import { expect, test } from "vitest";
import { serviceOf } from "../../src/index.ts";
import { expectError, load, marked, planOf } from "../support/project.ts";

const withInstances = (lines: string) => `format: 1
nodes: { hub: { platform: nodejs }, bit: { platform: microbit-v2 } }
instances:
  plain: { service: probe, in: hub }
  fine: { service: fine, in: hub }
  ${lines}\n`;
const balancer = (name: string, deps: string, node = "hub") =>
  `${name}: { service: load_balancer, in: ${node}, deps: { ${deps} } }`;

function drawn(lines: string) {
  const { manifest, services } = load(withInstances(lines));
  const front = manifest.instances.find(({ name }) => name === "front");
  const service = serviceOf(manifest, services, front);
  return [service.implements.name, ...service.needs.map(({ slot }) => slot)];
}

test.each([
  ["its backends", balancer("front", "a: fine"), "farm::fine_sensor"],
  ["what they have in common", balancer("front", "a: fine, b: plain"), "farm::sensor"],
  ["devices", balancer("front", "a: local.led", "bit"), "ambience::led"],
  [
    "what is behind another",
    `${balancer("front", "a: back")}\n  ${balancer("back", "a: plain")}`,
    "farm::sensor",
  ],
])("a balancer takes the interface of %s", (_, lines, name) => {
  planOf(withInstances(lines));
  expect(drawn(lines)[0]).toBe(name);
});

test("a balancer is drawn with a spare slot, even while it has no backend", () => {
  expect(drawn(balancer("front", ""))).toEqual(["any interface", "backend1"]);
  expect(drawn(balancer("front", "backend1: fine")).slice(1)).toEqual(["backend1", "backend2"]);
});

const log = "log: { service: append_log, in: hub, deps: { storage: local.storage } }";

test.each([
  ["no-backend", "has no backend", balancer("‸front", "")],
  ["own-backend", "is its own backend", balancer("‸front", "a: plain, b: front")],
  ["bad-name", "not a valid name for a slot", balancer("front", '‸"a b": plain')],
  [
    "wrong-interface",
    "ambience::append_log",
    `${log}\n  ${balancer("front", "a: plain, b: ‸log")}`,
  ],
  [
    "wrong-interface",
    "farm::sensor",
    `${balancer("front", "a: plain")}
  values: { service: key_value, in: hub, deps: { storage: ‸front } }`,
  ],
])("%s: %s", (code, words, lines) => {
  const { text, start } = marked(withInstances(lines));
  expectError(load(text), { file: "deployment.yaml", start, code, words });
});
