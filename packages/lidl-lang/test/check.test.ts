import { describe, expect, test } from "vitest";
import {
  findInterface,
  formatDiagnostic,
  hashName,
  layoutOf,
  nearest,
  parseType,
  type Schema,
  type Type,
  typeName,
} from "../src/index.ts";
import {
  check,
  examplesOf,
  problemsIn,
  proceduresOf,
  soundSchema,
  typeOf,
} from "./support/schemas.ts";

const orchard = soundSchema(examplesOf("lidl")[0] ?? "");

function membersOf(type: Type): string[] {
  if (type.kind === "enum") return type.members.map(({ name, value }) => `${name} = ${value}`);
  return "fields" in type ? type.fields.map(({ name, type }) => `${name}: ${typeName(type)}`) : [];
}

describe("names", () => {
  const files = {
    "outer.lidl": "namespace a; struct X {} struct Y {}",
    "sibling.lidl": "namespace a::b; struct X {}",
    "same.lidl": "namespace a::d; struct Y {} struct string {}",
    "top.lidl": "namespace d; struct Z {}",
    "none.lidl": "struct M {}",
  };
  const using = (type: string) => ({
    ...files,
    "use.lidl": `namespace a::d; struct U { u: ${type} }`,
  });

  test.each([
    ["X", "a::X"],
    ["Y", "a::d::Y"],
    ["a::Y", "a::Y"],
    ["b::X", "a::b::X"],
    ["module::M", "module::M"],
    ["string", "a::d::string"],
  ])("inside a::d, %s is %s", (written, found) => {
    expect(membersOf(typeOf("a::d::U", soundSchema(using(written))))).toEqual([`u: ${found}`]);
  });

  test("lookup does not backtrack", () => {
    expect(check(using("d::Z")).diagnostics).toMatchObject([{ code: "unknown-type" }]);
  });

  test("an unqualified name from another namespace is pointed out", () => {
    expect(check(using("Z")).diagnostics).toMatchObject([{ hint: "did you mean `d::Z`?" }]);
  });

  test("members hide no types, and order does not matter", () => {
    const schema = soundSchema("struct A { p: p; q: p; } struct p {}");
    expect(membersOf(typeOf("A", schema))).toEqual(["p: module::p", "q: module::p"]);
  });

  test("a declaration clashes with one in another file, or with a namespace", () => {
    const { diagnostics } = check({ ...files, "z.lidl": "namespace a; struct X {} enum b {}" });
    expect(diagnostics.map(formatDiagnostic)).toEqual([
      "z.lidl:1:21: error: `a::X` is declared twice\n  hint: the first is at outer.lidl:1:21",
      "z.lidl:1:31: error: `a::b` is also a namespace\n  hint: rename one of them",
    ]);
  });
});

describe("types", () => {
  test.each([
    ["Maybe<u8>", ["some: u8", "none: orchard::water::Nothing"]],
    ["Maybe::alternatives", ["some = 0", "none = 1"]],
    ["Pump::call_union::alternatives", ["total = 0", "run = 1", "stop = 2"]],
    [
      "Pump::return_union",
      ["total", "run", "stop"].map((name) => `${name}: orchard::water::Pump::${name}_results`),
    ],
  ])("%s", (name, members) => {
    expect(membersOf(typeOf(`orchard::water::${name}`, orchard))).toEqual(members);
  });

  test("a generic's parameter is replaced at any depth", () => {
    const schema = soundSchema("struct<T> In { t: T } struct<K, V> Out { a: span<In<V>>; k: K }");
    expect(membersOf(typeOf("Out<u8, f32>", schema))).toEqual([
      "a: vector<module::In<f32>>",
      "k: u8",
    ]);
  });

  test("an enum's values and base are honoured", () => {
    const type = typeOf("E", soundSchema("enum E : u32 { a, b = 9, c, d = 5 }"));
    expect(membersOf(type)).toEqual(["a = 0", "b = 9", "c = 10", "d = 5"]);
    expect(layoutOf(type).size).toBe(4);
  });

  test("a struct's base is ignored, with a warning", () => {
    const text = "struct A { a: u8 } struct B : «A» { b: u8 }";
    expect(problemsIn(text)).toMatchObject([{ severity: "warning", code: "ignored-base" }]);
    expect(membersOf(typeOf("B", check(text.replace(/[«»]/g, "")).schema))).toEqual(["b: u8"]);
  });

  test("a procedure has no result unless `void` is a type of the schema's own", () => {
    const kinds = (text: string) => proceduresOf(text).map(({ result }) => result.kind);
    expect(kinds("service S { p(); q() -> void }")).toEqual(["void", "void"]);
    expect(kinds("struct void {} service S { p(); q() -> void }")).toEqual(["void", "struct"]);
  });

  test("a schema survives JSON", () => {
    const copy: Schema = JSON.parse(JSON.stringify(orchard));
    expect(copy).toEqual(orchard);
    expect(typeOf("orchard::water::Dose", copy)).toEqual(typeOf("orchard::water::Dose", orchard));
  });

  test.each([
    ["", "expected a type; write a type, such as `u8`, `string` or `vector<f32>`"],
    ["u8 u8", "expected nothing more, but found `u8`; remove it"],
    ["Dose", "unknown type `Dose`; did you mean `orchard::water::Dose`?"],
  ])("parseType refuses %j", (text, error) => {
    expect(parseType(orchard, text)).toEqual({ error });
  });
});

test.each([
  ["struct reading {} struct A { a: vector<«raeding»> }", "did you mean `reading`?"],
  ["struct A { a: «float» }", "did you mean `f32`?"],
  ["struct<Item> A { a: «Itme» } struct B { a: A<u8>; b: A<i8> }", "did you mean `Item`?"],
  ["service S { p(a: «void») }", "only a procedure's result can be `void`"],
  ["union U {} struct A { a: «U::alternative» }", "did you mean `alternatives`?"],
  ["service S { p() -> u8 } struct A { a: «S::p_params» }", "has no type `p_params`"],
  ["struct A { a: u8; «a»: u8 }", "`a` is declared twice"],
  ["enum E { a, «a» }", "`a` is declared twice"],
  ["struct<T, «T»> A {}", "`T` is declared twice"],
  ["service S { p(a: u8, «a»: u8) -> u8 }", "`a` is declared twice"],
  ["service B { p() -> u8 } service S : B { «p»() -> u8 }", "already has a procedure `p`"],
  ["enum E { a = 1, b = 0, «c» }", "`c` and `a` are both 1"],
  ["enum E { a = «128» }", "outside i8 (-128 to 127)\n  hint: give it a wider base: `enum E : u8`"],
  ["enum E : u64 { a = «18446744073709551616» }", "no base holds that"],
  ["enum E : u8 { a = «-1» }", "`enum E : i8`"],
  ["struct A { a: «optional<ptr<optional<u8>>>» }", "cannot hold an optional"],
  ["enum E : «f32» { a }", "an integer type"],
  ["struct A { a: «vector» }", "as in `vector<T>`"],
  ["struct A { a: «array<3, u8>» }", "as in `array<T, N>`"],
  ["struct A { a: «u8<u8>» }", "takes no arguments"],
  ["struct<K, V> P {} struct A { a: «P<u8>» }", "as in `P<K, V>`"],
  ["struct<T> P {} struct A { a: «P<3>» }", "as in `P<T>`"],
  ["struct A { a: «array<u8, 0>» }", "from 1 to"],
  ["struct A { b: B } struct B { a: vector<«A»> }", "module::A -> module::B -> module::A"],
  ["struct<T> A { a: ptr<«A<vector<T>>»> }", "in terms of itself"],
  ["service S { p(c: «S::call_union») -> u8 }", "in terms of itself"],
  ["service S : «S» {}", "in terms of itself"],
  ["struct A {} service S : «A» {}", "`A` is not a service"],
  ["service S {} service T { p(s: «S») -> u8 }", "cannot be sent as a value"],
])("locates the mistake in %j", (marked, words) => {
  expect(problemsIn(marked).map(formatDiagnostic)).toEqual([expect.stringContaining(words)]);
});

describe("services", () => {
  test("inherited procedures come first, and keep their fingerprints", () => {
    const [meter, pump] = ["Meter", "Pump"].map((name) =>
      findInterface(orchard, `orchard::water::${name}`),
    );
    expect(pump?.bases).toEqual(["orchard::water::Meter"]);
    expect(pump?.procedures).toMatchObject([
      meter?.procedures[0],
      { name: "run" },
      { name: "stop" },
    ]);
  });

  test("one with no namespace is found by its bare name", () => {
    expect(findInterface(soundSchema("service S {}"), "S")?.name).toBe("module::S");
  });

  const original = "enum E { x } struct A { e: E; n: u8 } service S { p(a: A) -> string }";
  const fingerprint = (text: string) => proceduresOf(text).at(-1)?.fingerprint;

  test.each([
    [/\bA\b/g, "Renamed"],
    [/p\(/g, "earlier() -> u8; p("],
    [/string/g, "string_view"],
  ])("a fingerprint survives changing %s to %s", (from, to) => {
    expect(fingerprint(original.replace(from, to))).toBe(fingerprint(original));
  });

  test.each([
    ["u8", "i8"],
    ["n:", "m:"],
    ["e: E; n: u8", "n: u8; e: E"],
    ["{ x }", "{ x, y }"],
    ["struct", "union"],
    ["string", "vector<u8>"],
    ["service S", "service T"],
  ])("a fingerprint changes when %s becomes %s", (from, to) => {
    expect(fingerprint(original.replace(from, to))).not.toBe(fingerprint(original));
  });

  test("hashes never change, since flashed boards hold them", () => {
    expect([hashName(""), hashName("é"), fingerprint(original)]).toMatchInlineSnapshot(`
      [
        2872998923,
        2387039943,
        2997390979,
      ]
    `);
  });
});

test.each([
  ["snesor", "sensor"],
  ["SENSOR", "sensor"],
  ["sensors2", "sensors"],
  ["pump", undefined],
  ["y", undefined],
])("the nearest name to %s is %s", (name, expected) => {
  expect(nearest(name, ["x", "sensor", "sensors"])).toBe(expected);
});
