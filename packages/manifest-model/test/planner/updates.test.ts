import { expect, test } from "vitest";
import { accessOf, allRoutes, applyEdit, platforms, slotLayoutOf } from "../../src/index.ts";
import { expectError, load, marked, planOf, replaced } from "../support/project.ts";

const field = `format: 1
networks:
  usb: { kind: serial }
  air: { kind: radio }
  far: { kind: xbee, cost: 5000 }
  web: { kind: websocket, cost: 1 }
nodes:
  attic: { platform: linux, networks: [far] }
  hub: { platform: nodejs, networks: [usb, web] }
  tab: { platform: browser, networks: [web] }
  relay: { platform: microbit-v2, networks: [usb, air] }
  shed: { platform: microbit-v2, networks: [air, far], updates: true }
`;
const withUpdates = (value: string) => replaced(field, "updates: true", `updates: ${value}`);
const nodeOf = (plan, name: string) => plan.nodes.find((node) => node.name === name);

test("updates come from the cheapest hosted node, through forwarders", () => {
  const plan = planOf(field);
  const path = ["hub", "usb", "relay", "air", "shed"];
  expect(nodeOf(plan, "shed").updates).toEqual({ via: "hub", path });
  expect(allRoutes(plan)).toEqual([path]);
  expect(plan.instances).toMatchObject([{ name: "shed.updater", node: "shed" }]);
  const grantsOn = (node: string) => accessOf(plan, nodeOf(plan, node)).grants;
  expect(grantsOn("hub")).toMatchObject([{ binding: { server: "shed.updater" } }]);
  expect(grantsOn("relay")).toEqual([]);
});

test("`via` names another, and `false` is as if it were not there", () => {
  const { updates } = nodeOf(planOf(withUpdates("{ via: attic }")), "shed");
  expect(updates).toEqual({ via: "attic", path: ["attic", "far", "shed"] });
  expect(planOf(withUpdates("false"))).toEqual(planOf(replaced(field, ", updates: true", "")));
});

test.each([
  [withUpdates("‸always"), "bad-value", "true, false or { via: NODE }"],
  [withUpdates("{ via: ‸hib }"), "unknown-node", "hub"],
  [withUpdates("{ via: ‸tab }"), "bad-value", "'tab' is a browser node"],
  [withUpdates("{ via: ‸relay }"), "bad-value", "'relay' is a microbit-v2 node"],
  [replaced(field, "[far] }", "[far], ‸updates: true }"), "not-a-board", "'attic' is a linux node"],
  [replaced(field, "[air, far], ", "[], ‸"), "no-route", "add 'far' to the networks of 'shed'"],
  [replaced(withUpdates("{ via: ‸hub }"), "[air, far]", "[far]"), "no-route", "from node 'hub'"],
  ["format: 1\nnodes: { shed: { platform: microbit-v2, ‸updates: true } }", "no-route", "add a"],
])("a mistake is located: %#", (written, code, words) => {
  const { text, start } = marked(written);
  expectError(load(text), { file: "deployment.yaml", start, code, words });
});

test("a gateway's new name is followed, and without it the planner picks one", () => {
  const text = withUpdates("{ via: attic }");
  const renamed = applyEdit(text, { type: "rename", kind: "node", name: "attic", to: "loft" });
  expect(renamed).toContain("updates: { via: loft }");
  expect(applyEdit(text, { type: "remove", kind: "node", name: "attic" })).toContain(
    "updates: true",
  );
});

// Boards in the field keep their loaders, which have these built in.
test.each([
  ["microbit-v2", [0x1000, 0x2000], [0x3000, 0x3_9000], 216],
  ["nrf52840-dk", [0x1000, 0x2000], [0x3000, 0x7_1000], 440],
  ["stm32f746-disco", [0x0800_8000, 0x0801_0000], [0x0801_8000, 0x0804_0000], 160],
])("the slots of a %s stay where they are", (name, records, slots, kibibytes) => {
  const layout = slotLayoutOf(platforms.find((platform) => platform.name === name));
  expect(layout).toMatchObject({ records, slots, slotSize: kibibytes * 1024 });
});
