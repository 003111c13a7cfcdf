import { expect, test } from "vitest";
import {
  applyEdit,
  applyEdits,
  copyEntities,
  type Entity,
  pasteEntities,
} from "../../src/index.ts";
import { greenhouse, load, planOf, problemsOf, replaced } from "../support/project.ts";

const node = (name: string): Entity => ({ kind: "node", name });
const instance = (name: string): Entity => ({ kind: "instance", name });
const duplicate = (text: string, ...entities: Entity[]) =>
  pasteEntities(text, copyEntities(text, entities));

test("a copy is a manifest of what was chosen, and of what that contains", () => {
  expect(copyEntities(greenhouse, [node("shed")])).toBe(`format: 1

nodes:
  shed: { platform: microbit-v2, networks: [usb] }

groups:
  drivers: { node: shed, kernel: true }

instances:
  probe:
    service: probe
    in: drivers
`);
});

test("a paste gets fresh names, keeps its inner wires, and only adds lines", () => {
  const { text, added } = duplicate(greenhouse, node("shed"), node("tab"));
  expect(added.map(({ name }) => name)).toEqual([
    "shed2",
    "tab2",
    "drivers2",
    "probe2",
    "thermostat2",
  ]);
  expect(planOf(text).bindings).toMatchObject([
    { client: "thermostat", server: "probe" },
    { client: "thermostat2", server: "probe2", path: ["tab2", "web", "hub", "usb", "shed2"] },
  ]);
  const old = new Set(greenhouse.split("\n"));
  const removal = ["shed2", "tab2"].map((name) => ({ type: "remove", ...node(name) }) as const);
  expect(new Set(text.split("\n").filter((line) => old.has(line)))).toEqual(old);
  expect(applyEdits(text, removal)).toBe(greenhouse);
});

test("a copy of a copy counts on, and keeps a wire that leads out of it", () => {
  const once = duplicate(greenhouse, instance("thermostat")).text;
  const twice = duplicate(once, instance("thermostat2")).text;
  expect(load(twice).manifest?.instances.at(-1)).toMatchObject({
    name: "thermostat3",
    in: "tab",
    deps: { sensor: "probe" },
    config: { target: 22 },
  });
});

test("what was copied without its place goes to the given one", () => {
  const copied = copyEntities(greenhouse, [
    instance("thermostat"),
    { kind: "group", name: "drivers" },
  ]);
  const { text } = pasteEntities(greenhouse, copied, { node: "hub" });
  expect(planOf(text).bindings[1]).toMatchObject({ server: "probe2", kind: "ipc", path: ["hub"] });
});

test("in another manifest names stay, and what has no other end there is left out", () => {
  const other = applyEdit("", { type: "add-node", name: "solo", platform: "linux" });
  const copied = copyEntities(greenhouse, [instance("thermostat"), node("hub")]);
  const project = load(pasteEntities(other, copied).text);
  expect(project.manifest?.nodes[1]).toMatchObject({ name: "hub", networks: [] });
  expect(project.manifest?.instances).toMatchObject([{ name: "thermostat", in: "solo" }]);
  expect(problemsOf(project)).toEqual([expect.stringContaining("is not wired")]);
});

test("a copied node leaves its address behind", () => {
  const text = replaced(
    greenhouse,
    "[usb, web]",
    "{ web: { address: 127.0.0.1:9000, role: serves } }",
  );
  const copy = load(duplicate(text, node("hub")).text).manifest?.nodes.at(-1);
  expect(copy?.networks).toEqual([{ name: "web", role: "serves" }]);
});

test("a section that was copied from an editor can be pasted", () => {
  const { added } = pasteEntities(greenhouse, "\uFEFFnodes:\r\n  hub: { platform: linux }\r\n");
  expect(added).toEqual([{ kind: "node", name: "hub2", was: "hub" }]);
});

test.each(["", "hello", "int main() {}", "nodes: [a]", "nodes: { a: {} }", "[".repeat(500)])(
  "the text %.20j is refused",
  (copied) => {
    expect(() => pasteEntities(greenhouse, copied)).toThrow(/no part of a manifest/);
  },
);
