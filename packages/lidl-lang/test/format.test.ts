import fc from "fast-check";
import { expect, test } from "vitest";
import { formatLidl } from "../src/index.ts";
import { scan, tokenize } from "../src/syntax/tokens.ts";
import { zooText } from "./support/schemas.ts";

function formatted(text: string): string {
  const result = formatLidl("a.lidl", text);
  if ("diagnostics" in result) throw new Error(`${result.diagnostics[0]?.message} in:\n${text}`);
  return result.text;
}

const long = "n".repeat(45);

test.each([
  ["nothing", " \n", ""],
  ["only a comment", "  // a  ", "// a\n"],
  [
    "items",
    'namespace a :: b ;import"c";\n\n\n\nstruct d{\n}',
    'namespace a::b;\nimport "c";\n\nstruct d {}\n',
  ],
  ["one line", "union <T,U>a{b :array< T,3 >;c:U}", "union<T, U> a { b: array<T, 3>; c: U }\n"],
  [
    "bases",
    "enum a:u8{b=1,c}service d:e{f(g:a)->a;}",
    "enum a : u8 { b = 1, c }\nservice d : e { f(g: a) -> a; }\n",
  ],
  [
    "groups",
    "struct a\n{\n\nb:u8;c:u8;\n\n\n\td:\nu8;\n\n}",
    "struct a {\n    b: u8;\n    c: u8;\n\n    d: u8;\n}\n",
  ],
  ["an enum's rows", "enum a {b,c,\nd,e}", "enum a {\n    b, c,\n    d, e\n}\n"],
  [
    "long lines",
    `service a { b(${long}: u8, ${long}s: u8) -> u8; c(); }`,
    `service a {\n    b(\n        ${long}: u8,\n        ${long}s: u8\n    ) -> u8;\n    c();\n}\n`,
  ],
  [
    "comments",
    "struct a { // b\n/**\n* c\n*/\nc:u8;/** d */d:// e\nu8;   /// f\n// g\n}",
    "struct a { // b\n    /**\n     * c\n     */\n    c: u8;\n    /** d */ d: // e\n        u8; /// f\n    // g\n}\n",
  ],
  [
    "a BOM and CRLF",
    "\uFEFF/* a\r\nb */struct c {\r\nd:u8}",
    "\uFEFF/* a\r\nb */ struct c {\r\n    d: u8\r\n}\r\n",
  ],
])("formats %s", (_, text, expected) => {
  expect(formatted(text)).toBe(expected);
});

test("a syntax error is given back, and an unknown type is no obstacle", () => {
  expect(formatLidl("a.lidl", "struct a {\n  b u8;\n}")).toMatchObject({
    diagnostics: [{ file: "a.lidl", code: "syntax", start: { line: 2 } }],
  });
  expect(formatted("struct a { b: c; }")).toBe("struct a { b: c; }\n");
});

test("with any comments and white space between tokens, all stay, and a second pass does nothing", () => {
  const declarations = zooText.match(/^(enum|struct|union|service)[^}]*\}/gm) ?? [];
  const fillers = [" ", "\t", "\n", "\n\n\n", "\r\n", "// a \n", "/// b\n", "/* c */", "/** d */"];
  const blocks = ["/* e\n  f */", "/**\n\t* g\n*/", "/** h\n i */", "/**/"];
  const gap = fc.array(fc.constantFrom(...fillers, ...blocks), { maxLength: 4 });
  const texts = fc
    .tuple(
      fc.subarray(['namespace a::b; import "c";', ...declarations], { minLength: 1, maxLength: 3 }),
      fc.infiniteStream(fc.oneof({ arbitrary: fc.constant([]), weight: 3 }, gap)),
    )
    .map(([items, gaps]) => {
      const next = () => gaps.next().value.join("") || " ";
      return tokenize("", items.join(" ")).reduce((all, { text }) => all + text + next(), next());
    });
  const words = (text: string) => scan("", text).map((token) => token.text.split(/\s+/).join(""));
  const docs = (text: string) => tokenize("", text).map(({ doc, docAfter }) => [doc, docAfter]);
  const property = fc.property(texts, (text) => {
    const once = formatted(text);
    expect(words(once)).toEqual(words(text));
    expect(docs(once)).toEqual(docs(text));
    expect(formatted(once)).toBe(once);
  });
  fc.assert(property, { seed: 8, numRuns: 300 });
});
