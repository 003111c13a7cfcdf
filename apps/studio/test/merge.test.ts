import fc from "fast-check";
import { expect, test } from "vitest";
import { diffLines, mergeChoosing, mergeCleanly } from "../src/documents/merge.ts";
import { diffOf } from "../src/history/diff.ts";

const seeded = { seed: 1, numRuns: 300 };
const text = fc.string({ unit: fc.constantFrom("a", "b", "c", "\n", "\n"), maxLength: 24 });

function patched(base: string, target: string): string {
  const lines = base.split(/(?<=\n)/);
  for (const edit of diffLines(base, target).toReversed()) {
    lines.splice(edit.start, edit.end - edit.start, ...edit.lines);
  }
  return lines.join("");
}

test("a diff turns one text into the other", () => {
  fc.assert(
    fc.property(text, text, (base, target) => patched(base, target) === target),
    seeded,
  );
});

test("a diff of two long texts is one edit, rather than a quadratic search", () => {
  const base = "}\n".repeat(50_000);
  const target = `first\n${base}last\n`;
  expect(diffLines(base, target)).toHaveLength(1);
  expect(patched(base, target)).toBe(target);
});

test("the history's diff shows each change between its neighbours", () => {
  const before = [..."abcdefghijkl"].join("\n");
  const lines = diffOf(before, before.replace("e", "E").replace("g\n", ""));
  expect(lines.map(({ kind, text }) => (kind === "same" ? text : `${kind} ${text}`))).toEqual([
    "gap 2 unchanged lines",
    "c",
    "d",
    "removed e",
    "added E",
    "f",
    "removed g",
    "h",
    "i",
    "gap 3 unchanged lines",
  ]);
});

test("edits of neighbouring lines both pass", () => {
  expect(mergeCleanly("a\nb\n", "A\nb\n", "a\nB\n")).toBe("A\nB\n");
});

test("a clean merge is the same whichever side is mine", () => {
  fc.assert(
    fc.property(
      text,
      text,
      text,
      (base, a, b) => mergeCleanly(base, a, b) === mergeCleanly(base, b, a),
    ),
    seeded,
  );
});

test.each([
  ["one line changed two ways", "a\n", "b\n", "c\n"],
  ["two insertions at one place", "a\n", "a\nb\n", "a\nc\n"],
  ["an edit of a deleted file", "a\n", "b\n", null],
  ["two new files", null, "a\n", "b\n"],
])("%s is the user's to settle", (_, base, mine, theirs) => {
  expect(mergeCleanly(base, mine, theirs)).toBeUndefined();
});

test("a choice applies only where the edits overlap", () => {
  const versions = ["1\n2\n3\n4\n", "one\n2\nmine\n4\n", "1\n2\ntheirs\n4\nfive\n"] as const;
  expect(mergeChoosing("mine", ...versions)).toBe("one\n2\nmine\n4\nfive\n");
  expect(mergeChoosing("theirs", ...versions)).toBe("one\n2\ntheirs\n4\nfive\n");
  expect(mergeChoosing("both", "a", "b", "c")).toBe("b\nc");
});
