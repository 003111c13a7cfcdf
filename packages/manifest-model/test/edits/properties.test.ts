import fc from "fast-check";
import { expect, test } from "vitest";
import { applyEdit, type EntityKind, type ManifestEdit } from "../../src/index.ts";
import { manifestTexts } from "../support/manifest-texts.ts";
import { type Data, dataOf, referenceEdit } from "../support/reference-edit.ts";

const runs = { seed: 4, numRuns: 60, endOnFailure: true };
const plainTexts = manifestTexts({ anchors: false });
const picks = fc.noBias(fc.array(fc.nat(9999), { minLength: 16, maxLength: 16 }));

const awkwardValues = [
  ...[
    "",
    " a",
    "007",
    "true",
    "null",
    "~",
    "a: b",
    "a #b",
    "a, b",
    "- a",
    "*a",
    "it's",
    '"',
    "é\n\u2028\u{1F331}",
    "-",
  ],
  ...[0, -1.5, 1e21, false, [], {}, ["a"], [1, [2], { x: "y" }], { x: { y: [] }, "a b": 1 }],
];

/** An edit that makes sense for `data`, if the picks find one. `name` is not taken. */
function editFor(data: Data, numbers: number[], name: string): ManifestEdit | undefined {
  const pick = <T>(options: readonly T[]) => options[(numbers.pop() ?? 0) % options.length];
  const kind = pick<EntityKind>(["network", "node", "group", "instance"]) ?? "node";
  const [network, node, group, instance, server, entity] = [
    data.networks,
    data.nodes,
    data.groups,
    data.instances,
    data.instances,
    data[`${kind}s`],
  ].map((table) => pick(Object.keys(table)));
  const place = pick([node, group]);
  const slot = pick(["sensor", "spare", "other"]);
  const link = node && pick(Object.keys(data.nodes[node].networks));
  const setting = pick(["target", "beds", "other"]);
  const value = pick(awkwardValues);
  const edits = [
    { type: "add-network", name, kind: "udp" },
    { type: "add-node", name, platform: "linux" },
    { type: "add-group", name, node, kernel: pick([true, false]) },
    { type: "add-instance", name, service: "probe", in: place },
    { type: "move-instance", instance, in: place },
    { type: "move-group", group, node },
    { type: "wire", client: instance, slot, server },
    { type: "unwire", client: instance, slot },
    { type: "join", node, network },
    { type: "leave", node, network },
    { type: "set", kind: "network", name: network, field: ["latency"], value: "5ms" },
    { type: "set", kind: "network", name: network, field: ["latency"] },
    {
      type: "set",
      kind: "node",
      name: link && node,
      field: ["networks", link, "role"],
      value: "serves",
    },
    { type: "set", kind: "instance", name: instance, field: ["config", setting], value },
    { type: "set", kind: "instance", name: instance, field: ["config", setting] },
    { type: "rename", kind, name: entity, to: name },
    { type: "remove", kind, name: entity },
  ];
  return pick(edits.filter((edit) => !Object.values(edit).includes(undefined))) as ManifestEdit;
}

const commentsOf = (text: string): string[] => text.match(/# (c\d+|end)/g) ?? [];
const linesOf = (text: string) => text.split(/\r?\n/);
const conventionsOf = (text: string) => ({
  bom: text.startsWith("\uFEFF"),
  finalNewline: text.endsWith("\n"),
  lineBreaks: new Set(text.match(/\r?\n/g)),
});

test.each([false, true])("edits mean what they say, in any style (anchors: %s)", (anchors) => {
  const seen = new Set<string>();
  const sessions = fc.array(picks, { minLength: 5, maxLength: 5 });
  const property = fc.property(manifestTexts({ anchors }), sessions, (original, session) => {
    let text = original;
    const data = dataOf(text);
    for (const [index, numbers] of session.entries()) {
      const edit = editFor(data, [...numbers], `new${index}`);
      if (!edit) continue;
      const context = `${JSON.stringify(edit)} on\n${text}`;
      let edited = "";
      expect(() => {
        edited = applyEdit(text, edit);
      }, context).not.toThrow();
      referenceEdit(data, structuredClone(edit));
      expect(dataOf(edited), context).toEqual(data);
      expect(conventionsOf(edited), context).toEqual(conventionsOf(text));
      const discards =
        /remove|unwire|leave/.test(edit.type) ||
        (edit.type === "set" && edit.field[0] !== "networks");
      const kept = commentsOf(text).filter(
        (each) => !discards || commentsOf(edited).includes(each),
      );
      expect(commentsOf(edited), context).toEqual(kept);
      seen.add(edit.type);
      text = edited;
    }
  });
  fc.assert(property, runs);
  expect(seen.size).toBe(13);
});

test("a move changes one line, and moving back restores the text", () => {
  const property = fc.property(
    plainTexts,
    fc.constantFrom("one", "two", "three", "four"),
    (text, instance) => {
      const moved = applyEdit(text, { type: "move-instance", instance, in: "apps" });
      const [before, after] = [linesOf(text), linesOf(moved)];
      expect(after).toHaveLength(before.length);
      expect(after.filter((line, index) => line !== before[index])).toHaveLength(1);
      const home = dataOf(text).instances[instance].in;
      expect(applyEdit(moved, { type: "move-instance", instance, in: home })).toBe(text);
    },
  );
  fc.assert(property, runs);
});

test("a rename changes the name and nothing else", () => {
  const entities = fc.constantFrom<[EntityKind, string]>(
    ["network", "usb"],
    ["node", "hub"],
    ["group", "drivers"],
    ["instance", "one"],
    ["instance", "four"],
  );
  const property = fc.property(manifestTexts({ anchors: true }), entities, (text, [kind, name]) => {
    expect(applyEdit(text, { type: "rename", kind, name, to: "x" })).toBe(
      text.replaceAll(name, "x"),
    );
  });
  fc.assert(property, runs);
});

test("taking back an addition restores the text", () => {
  const pairs = fc.constantFrom<[ManifestEdit, ManifestEdit]>(
    [
      { type: "add-node", name: "x", platform: "linux" },
      { type: "remove", kind: "node", name: "x" },
    ],
    [
      { type: "add-instance", name: "x", service: "s", in: "hub" },
      { type: "remove", kind: "instance", name: "x" },
    ],
    [
      { type: "wire", client: "one", slot: "x", server: "two" },
      { type: "unwire", client: "one", slot: "x" },
    ],
    [
      { type: "wire", client: "three", slot: "x", server: "two" },
      { type: "unwire", client: "three", slot: "x" },
    ],
    [
      { type: "join", node: "shed", network: "web" },
      { type: "leave", node: "shed", network: "web" },
    ],
  );
  const property = fc.property(plainTexts, pairs, (text, edits) => {
    expect(edits.reduce(applyEdit, text)).toBe(text);
  });
  fc.assert(property, runs);
});
