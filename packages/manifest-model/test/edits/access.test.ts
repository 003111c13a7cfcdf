import { expect, test } from "vitest";
import { parse } from "yaml";
import {
  applyEdits,
  copyEntities,
  loadProject,
  type ManifestEdit,
  pasteEntities,
} from "../../src/index.ts";
import { guarded, guardedFiles } from "../support/guarded.ts";
import { problemsOf, replaced } from "../support/project.ts";

const edited = (...edits: ManifestEdit[]) => applyEdits(guarded, edits);
const problemsIn = (text: string) => problemsOf(loadProject(guardedFiles(text)));

test.each([
  ["instance", "lamp", /(?<=to: |^ {2})lamp\b/gm],
  ["instance", "battery", /(?<=from: |^ {2})battery/gm],
  ["instance", "weather", /weather/g],
  ["node", "hub", /hub/g],
  ["node", "shed", /shed/g],
] as const)("renaming the %s %s changes its mentions, and nothing else", (kind, name, mentions) => {
  const text = edited({ type: "rename", kind, name, to: "other" });
  expect(text).toBe(guarded.replace(mentions, "other"));
  expect(problemsIn(text)).toEqual([]);
});

test("removing a thing takes along the wires, facts, imports and exports that need it", () => {
  const without = (kind: "node" | "instance", name: string) =>
    parse(edited({ type: "remove", kind, name }));
  expect(without("instance", "lamp").instances.timer.deps).toEqual({ sky: "weather" });
  expect(without("instance", "lamp").exports).toBeUndefined();
  expect(without("instance", "battery").nodes.shed.facts).toBeUndefined();
  expect(Object.keys(without("instance", "weather").instances.timer.deps)).toEqual(["lamp"]);
  expect(Object.keys(without("node", "hub"))).toEqual([
    "format",
    "security",
    "networks",
    "nodes",
    "instances",
  ]);
});

test("a dependency stays narrowed when it is wired anew, or its client moves", () => {
  const text = edited(
    { type: "add-instance", name: "spare", service: "lamp", in: "shed" },
    { type: "wire", client: "timer", slot: "lamp", server: "spare" },
    { type: "move-instance", instance: "timer", in: "shed" },
  );
  expect(text).toContain("to: spare # never at full power\n        allow: [dim]\n");
  expect(problemsIn(text)).toEqual([]);
});

test("narrowing changes only the limit that differs, and no limit gives a plain wire", () => {
  const lamp = { type: "narrow", client: "timer", slot: "lamp" } as const;
  expect(edited({ ...lamp, allow: ["dim"], where: "level < 9" })).toBe(
    replaced(guarded, "level <= 80 && charge > 20", '"level < 9"'),
  );
  expect(parse(edited(lamp)).instances.timer.deps.lamp).toBe("lamp");
  expect(parse(edited({ ...lamp, allow: [] })).instances.timer.deps.lamp.allow).toEqual([]);
});

test("an import is added, moved and set as an instance is", () => {
  const text = edited(
    { type: "add-node", name: "edge", platform: "nodejs" },
    { type: "add-import", name: "sun", implements: "home::sky", via: "hub", url: "https://a.test" },
    { type: "move-instance", instance: "sun", in: "edge" },
    { type: "set", kind: "instance", name: "sun", field: ["url"], value: "https://b.test" },
  );
  expect(parse(text).imports.sun).toEqual({
    implements: "home::sky",
    via: "edge",
    url: "https://b.test",
  });
  expect(problemsIn(text)).toEqual([]);
});

test("an export keeps its address and certificate when its port changes", () => {
  const set = (field: string[], value?: string) =>
    ({ type: "set-export", instance: "lamp", field, value }) as const;
  const secured = [
    set(["address"], "::1"),
    set(["tls", "certificate"], "a.pem"),
    set(["tls", "key"], "b.pem"),
  ];
  const text = edited(...secured, { type: "export", instance: "lamp", via: "hub", port: "443" });
  expect(loadProject(guardedFiles(text)).plan?.exports).toMatchObject([
    { address: "::1", port: 443, tls: { certificate: "a.pem", key: "b.pem" } },
  ]);
  expect(edited(...secured, ...secured.map(({ field }) => set(field)))).toBe(guarded);
  expect(() => edited({ ...set(["address"], "::1"), instance: "timer" })).toThrow(/Export 'timer'/);
});

test("security is set for the deployment, and goes with its last setting", () => {
  const unset = edited({ type: "set-security", setting: "forward_secrecy" });
  expect(unset).toBe(replaced(guarded, "security: { forward_secrecy: true }\n\n", ""));
  const text = applyEdits(unset, [{ type: "set-security", setting: "encrypt", value: false }]);
  expect(text).toMatch(/^format: 1\n\nsecurity:\n {2}encrypt: false\n\nnetworks:/);
});

test.each([
  { kind: "node", name: "shed" },
  { kind: "node", name: "hub" },
  { kind: "instance", name: "lamp" },
  { kind: "instance", name: "weather" },
] as const)("a pasted copy of $name plans", (entity) => {
  const { text } = pasteEntities(guarded, copyEntities(guarded, [entity]));
  expect(problemsIn(text)).toEqual([]);
});
