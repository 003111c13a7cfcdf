import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { formatDiagnostic, hasErrors, typeName } from "../src/index.ts";
import { seed } from "./support/arbitraries.ts";
import { check, fieldsOf, problemsIn, soundSchema, zooText } from "./support/schemas.ts";

test.each([
  ["an empty file", ""],
  ["a comment with no final newline", "// nothing"],
  ["stars, slashes and accents in comments", "/** a/b * é **/ struct A {} // 温度"],
  ["empty bodies", "struct A {} union B {} enum C {} service D {}"],
  [
    "final separators",
    "struct<T,> A { a: array<T, 2,>; } enum E { x, } service S { p(a: E,) -> E; }",
  ],
  ["no final separators", "struct A { a: u8 } enum E { x } service S { p(a: A) -> E }"],
  ["empty angle brackets", "struct<> A { a: u8<> }"],
  ["type names as member names", "struct A { string: string; type: u8; from: u8; fn: u8; }"],
  ["names that start with a keyword", "struct structure { enumerate: u8; true_: bool; }"],
])("accepts %s", (_, text) => {
  expect(check(text).diagnostics).toEqual([]);
});

test("`>>` closes two lists, and views are their owned types", () => {
  const fields = fieldsOf("a: vector<vector<u8>>, b: span<string_view>");
  expect(fields.map(({ type }) => typeName(type))).toEqual([
    "vector<vector<u8>>",
    "vector<string>",
  ]);
});

describe.each<[string, (text: string) => string]>([
  ["a byte-order mark", (text) => `\uFEFF${text}`],
  ["CRLF", (text) => text.replaceAll("\n", "\r\n")],
  ["CR", (text) => text.replaceAll("\n", "\r")],
  ["no final newline", (text) => text.trimEnd()],
  ["no-break spaces", (text) => text.replaceAll(" ", "\u00a0")],
])("%s", (_, resave) => {
  test("changes neither a schema nor where an error is", () => {
    expect(soundSchema(resave(zooText))).toEqual(soundSchema(zooText));
    const faulty = "struct A { a: B; }\n/* one\ntwo */ struct C { c u8; }\n";
    expect(check(resave(faulty)).diagnostics).toEqual(check(faulty).diagnostics);
  });
});

test("UTF-16 is named, once", () => {
  const text = Buffer.from(`\uFEFF${zooText}`, "utf16le").toString("utf8");
  expect(check(text).diagnostics.map(formatDiagnostic)).toEqual([
    "a.lidl:1:1: error: this file is UTF-16 or binary\n  hint: save it as UTF-8",
  ]);
});

test.each([
  ["struct A { a: u8 «b»: u8 }", "expected `;` or `}`, but found `b`"],
  ["struct A {\n  a: «u8»\n  b: u8;\n}", "expected `;` or `}` after `u8`"],
  ["struct A { a: u8«;»\nstruct B { a: A; }", "expected `}` after `;`"],
  ["namespace «a»\nstruct A {}", "expected `;` after `a`"],
  ["struct A { a: «;» }", "expected a type, but found `;`"],
  ["struct A { a: «::»b::C; }", "expected a type"],
  ["struct A { f32 «celsius»; }", "the name comes first"],
  ["struct A {}«;»", "no `;` follows"],
  ["struct Box«<»T> {}", "type parameters come first"],
  ["«strcut» A {} struct B { a: A; }", "did you mean `struct`?"],
  ["struct A { «service»: u8; }", "`service` is reserved"],
  ["enum E { «true» }", "`true` is reserved"],
  ["service S { p()«:» u8; }", "a result follows `->`"],
  ["struct «_a» {}", "a name is an ASCII letter"],
  ["struct A { caf«é»: u8; }", "a name is an ASCII letter"],
  ["struct A {\n  «\u200ba»: u8; }", "U+200B"],
  ["enum E { a = «1.5» }", "a number is whole"],
  ["struct A { a: u8«[»4]; }", "`array<T, N>`"],
  ["«#» note\nstruct A {}", "a comment starts with `//`"],
  ["struct A {} «/*» struct B {}", "no closing `*/`"],
  ['import «"»./a;\n', "ends on the line"],
  ["import «“»./a”;", "straight double quotes"],
  ["struct A {} namespace «a::b»;", "one namespace, at its top"],
  ['struct A {} import «"./a"»;', "imports come before"],
  ["/* 😀 */ struct A { a «=» 1 }", "expected `:`"],
])("locates the mistake in %j", (marked, words) => {
  expect(problemsIn(marked).map(formatDiagnostic)).toEqual([expect.stringContaining(words)]);
});

test("every mistake is reported, and what is sound stays usable", () => {
  const marked = `struct A { a «u8»; }
    service Uses { p(a: A) -> bool; }
    enum E { x«;» }
    service Sound { p() -> bool; }`;
  expect(problemsIn(marked)).toHaveLength(2);
  const { interfaces } = check(marked.replace(/[«»]/g, "")).schema;
  expect(interfaces.map(({ name }) => name)).toEqual(["module::Sound"]);
});

test.each([
  "struct A { a «u8»; b: «;» c: «Nope»; d: u8«,» e: «Lost»; «e»: u8 }",
  "struct A {\n  a: «u8»\n  b: «u8»\n  c: «Nope»;\n  d«:»\n}",
  "struct A {\n  a: vector<«u8»\n  b: «Nope»;\n}",
  "struct A { a: array<u8 «4», 2>; b: «Map»<«Key», «Value»>; }",
  "enum E { a«;» b = «x», «9», c = «300», «a» }",
  "service S { p(a «u8», b: «Nope») -> «Lost»; q(«,») -> «;» «p»(); }",
  "service S {\n  p(a: «u8»\n  q(a: u8 «->» «Nope»;\n  r(a: u8«;» b: u8);\n  s(a: u8«;»\n}",
  "service S {\n  p(«)»\n  q();\n  fn «r»();\n  s() -> «Nope»;\n}",
  "service S «extends» T {\n  p() «->»\n  q() -> «Nope»;\n}",
  "struct Box«<»T> { a: T; b «u8» } struct A { a: Box<u8>; b: «Box» }",
  "struct A { a «u8»«;»\nstruct B { b: «Nope» }",
  'import «"./a"»\nstruct A { a: «Nope» }',
])("every mistake within a declaration is reported: %j", (marked) => {
  expect(problemsIn(marked).length).toBeGreaterThan(1);
});

test.each([
  "«<<<<<<< HEAD»\nstruct A { a: u8 }\n||||||| base\nstruct A {}\n=======\nstruct A {}\n>>>>>>> x",
  "/*\n«<<<<<<< HEAD»\none\n=======\ntwo\n>>>>>>> x\n*/",
  "/*\nTitle\n=======\n*/ struct A {}\n«>>>>>>> topic»\n",
])("a merge conflict is one error: %j", (marked) => {
  expect(problemsIn(marked)).toMatchObject([{ code: "merge-conflict" }]);
});

test("a comment that only seems to end is warned of", () => {
  expect(problemsIn("«// one\u2028struct A {}»\n// two\u0085\n/* \u2028. */")).toMatchObject([
    { severity: "warning", code: "false-line-end" },
  ]);
});

test("stray text does not hide a faulty name after it", () => {
  expect(problemsIn("«#» note\nstruct «_a» {}")).toHaveLength(2);
});

test("a doc comment belongs to what follows it, or to the member whose line it ends", () => {
  const { interfaces } = soundSchema(`
    /** A valve.
     *
     * It has * two states. */
    enum Valve {
      shut, /// No flow.
      open ///< Full flow.
    }
    //// A rule.
    /// Moves water.
    // Not this.
    /// Quietly.
    service Pump {
      /**/ run(/** Which. */ valve: Valve, litres: f32); /// Starts it.
      stop();
    }`);
  const [{ doc, procedures }] = interfaces;
  const [valve, litres] = procedures[0].parameters;
  const documented = [...procedures, valve, litres, valve.type, ...valve.type.members];
  expect([doc, ...documented.map((each) => each.doc)]).toEqual([
    "Moves water.\nQuietly.",
    "Starts it.",
    undefined,
    "Which.",
    undefined,
    "A valve.\n\nIt has * two states.",
    "No flow.",
    "Full flow.",
  ]);
});

test("a damaged file gives errors inside it, and never loses a service without one", () => {
  const pieces = zooText.replace(/^\/\/.*/, "").split(/(?<=\W)|(?=\W)/);
  const piece = fc.oneof(fc.constantFrom("", '"', "9", "\n", ...pieces), fc.string());
  const edits = fc.array(fc.tuple(fc.nat(pieces.length - 1), piece), { maxLength: 4 });
  const property = fc.property(edits, (changes) => {
    const replaced = new Map(changes);
    const text = pieces.map((old, index) => replaced.get(index) ?? old).join("");
    const { schema, diagnostics } = check(text);
    const lines = text.split("\n");
    for (const { line, column } of diagnostics.flatMap(({ start, end }) => [start, end])) {
      expect(column - 1).toBeLessThanOrEqual(lines[line - 1]?.length ?? -1);
    }
    expect(diagnostics.filter(({ code, hint }) => !code || !hint)).toEqual([]);
    const services = text.replace(/\/\/.*|\/\*.*?\*\//g, "").match(/\bservice\b/g) ?? [];
    if (!hasErrors(diagnostics)) expect(schema.interfaces).toHaveLength(services.length);
  });
  fc.assert(property, { seed, numRuns: 400 });
});
