import fc from "fast-check";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { formatYaml } from "../src/index.ts";
import { manifestTexts } from "./support/manifest-texts.ts";

function formatted(text: string): string {
  const result = formatYaml("a.yaml", text);
  if ("diagnostics" in result) throw new Error(`${result.diagnostics[0]?.message} in:\n${text}`);
  return result.text;
}

test.each([
  ["spacing", "a:    {b:  c,d: [ 1,2 ] , e: { }}   #  x  ", "a: { b: c, d: [1, 2], e: {} } #  x\n"],
  [
    "blocks",
    "a:\n-   b:\n        c: 1\n    d:\n    - e\n",
    "a:\n  - b:\n      c: 1\n    d:\n      - e\n",
  ],
  ["blank lines", "\n\na: 1\n\n\n\nb: 2\nc: 3\n\n", "a: 1\n\nb: 2\nc: 3\n"],
  ["nothing", " \n", ""],
  [
    "a long flow",
    "a: {\n b: [\n c,\n  ],\n      d: e\n }",
    "a: {\n  b: [\n    c,\n  ],\n  d: e\n}\n",
  ],
  [
    "comments on their own lines",
    "a:\n    b:\n        c: 1\n        # d: 2\n    # e\n    e:\n        # none\n# f\nf:\n# g\n- g\n",
    "a:\n  b:\n    c: 1\n    # d: 2\n  # e\n  e:\n    # none\n# f\nf:\n  # g\n  - g\n",
  ],
  ["a block of text", "a: |\n    b  \n\n\n      # c\nd: 1", "a: |\n  b  \n\n\n    # c\nd: 1\n"],
  ["text of several lines", "a:\n     b: 'c\n\n\n       d'", "a:\n  b: 'c\n\n\n    d'\n"],
  ["a BOM and CRLF", "\uFEFFa:   1\r\nb: |\r\n c\r\n", "\uFEFFa: 1\r\nb: |\r\n  c\r\n"],
  ["CR, and then LF", "a: 1\rb: 2\n", "a: 1\rb: 2\r"],
])("formats %s", (_, text, expected) => {
  expect(formatted(text)).toBe(expected);
});

test("values stay as they were spelled", () => {
  const text = `a: &n [18446744073709551615, 007, 0x1F, 1.50, "12", 'it''s', "\\u00e9", no, ~, !!str 1]
b: { <<: &m { c: 1 }, d: *n, e: }
`;
  expect(formatted(text)).toBe(text);
});

test.each([
  ["a: 1\nb: [c\n", "yaml-syntax"],
  ["a: 1\na: 2\n", "duplicate-key"],
  ["a: |\n  b\n<<<<<<< HEAD\n", "conflict-marker"],
])("%j is refused", (text, code) => {
  expect(formatYaml("a.yaml", text)).toMatchObject({ diagnostics: [{ file: "a.yaml", code }] });
});

function expectFaithful(text: string): void {
  const once = formatted(text);
  const read = (yaml: string) => parse(yaml, { intAsBigInt: true, merge: true, maxAliasCount: -1 });
  expect(read(once)).toEqual(read(text));
  expect(once.replace(/\s/g, "")).toBe(text.replace(/\s/g, ""));
  const comments = (yaml: string) => yaml.match(/# .*/g)?.map((comment) => comment.trimEnd());
  expect(comments(once)).toEqual(comments(text));
  expect(formatted(once)).toBe(once);
}

test("any manifest keeps its meaning and comments, and formatting again changes nothing", () => {
  fc.assert(fc.property(manifestTexts({ anchors: true }), expectFaithful), {
    seed: 8,
    numRuns: 30,
  });
});

test("so does any YAML with white space and comments between its tokens", () => {
  const skeletons = [
    "§a·:¶§ b·:·{·c·:·[·1·,·'x'·]·,·d·:·&n·{·}·}·¶§ e·:·*n·¶§",
    "---·¶§a·:·¶§-·b·¶§-·-·c·¶§-·d·:·!!str·e·¶§-·&m·¶§   f·:·g·¶§",
    'a·:·¶§   b·:·|·¶     one¶¶       two ¶§   c·:·>+·¶    x¶¶§   d·:·|2-·¶       y¶§e·:·"p¶  q"·¶',
    "?·a·¶§:·[·{·b·}·,·c·:·d·,·]·¶§e·:·¶§  ·f¶   g·¶...·¶§",
  ];
  const inLine = [
    " ",
    " ",
    " ",
    " ",
    " ",
    " ",
    " ",
    " ",
    "",
    "   ",
    " \t",
    "\n        ",
    " # c\n         ",
  ];
  const lines = ["", "", "", "\n", "\n\n\n", "# c\n", " # c \n", "   # c\n"];
  const texts = fc
    .tuple(fc.constantFrom(...skeletons), fc.noBias(fc.infiniteStream(fc.nat(999))))
    .map(([skeleton, choices]) => {
      const pick = (options: string[]) => options[choices.next().value % options.length] ?? "";
      return skeleton.replace(/·¶|·(?=:)|[·¶§]/g, (mark, at) => {
        if (mark === "·¶") return pick(["\n", "  \n", "  # c\n"]);
        if (mark === "·") return skeleton[at + 1] === ":" ? pick(["", " "]) : pick(inLine);
        return mark === "§" ? pick(lines) : "\n";
      });
    });
  const isValid = (text: string) => {
    const result = formatYaml("a.yaml", text);
    return "text" in result || result.diagnostics[0]?.code === "cannot-format";
  };
  fc.assert(fc.property(texts.filter(isValid), expectFaithful), { seed: 8, numRuns: 200 });
});
