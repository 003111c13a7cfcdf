import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { RenameRefused } from "../src/index.ts";
import {
  applied,
  completed,
  completions,
  definitions,
  expected,
  fixed,
  hover,
  main,
  open,
  problems,
  references,
} from "./editor.ts";
import { orchard, orchardWith } from "./orchard.ts";

const units = `namespace farm::units;
/// In the shade.
struct Celsius { degrees: f32; }
union<T> Maybe { some: T; none: bool; }
service Meter { read() -> f32; }`;
const withUnits = (text: string) => ({ [main]: text, "interfaces/lib/units.lidl": units });

describe("diagnostics", () => {
  test("have a range, a code and a hint", () => {
    expect(
      open("struct A {\n  a: flaot32;\n  b: float;\n}").service.diagnostics().get(main)?.[1],
    ).toEqual({
      range: { start: { line: 2, character: 5 }, end: { line: 2, character: 10 } },
      severity: 1,
      source: "ambience",
      code: "unknown-type",
      message: "unknown type `float`\nhint: did you mean `f32`?",
    });
  });

  test("cover every deployment and scenario, each problem once", () => {
    const small = orchardWith("deployment-small.yaml", "in: hub", "in: hob");
    const both = orchardWith("tests/all.yaml", "far.level", "far.depth", small);
    expect(problems(open(both).files)).toEqual([
      "tests/all.yaml:9 unknown-procedure",
      expect.stringMatching(/^deployment-small.yaml:4 unknown-/),
    ]);
    const broken = orchardWith(main, "struct Other {", "struct Other { x: y;");
    expect(problems(open({ ...broken, "tests/bad.yaml": "steps: [" }).files)).toEqual([
      `${main}:13 unknown-type`,
      "tests/bad.yaml:1 yaml-syntax",
    ]);
  });
});

describe("completion", () => {
  const inFarm = (text: string) => completions(withUnits(`namespace farm; struct Bed {} ${text}`));

  test("offers the items that may come next", () => {
    expect(completions("‸")).toEqual(expect.arrayContaining(["namespace", "import", "struct …"]));
    expect(completions("namespace a;\nim‸")).not.toContain("namespace");
    expect(completions("struct A {}\n‸")).not.toContain("import");
    expect(completed("ser‸", "service …")).toMatch(/^service \$\{1:name\} \{/);
  });

  test.each([
    "struct<T> A { a: ‸",
    "struct<T> A { a: Be‸ }",
    "struct<T> A { a u8; b: vector<‸",
    "struct<T> A { a: u8\n b: Pair<u8, ‸> }",
  ])("offers types in %j", (text) => {
    const labels = inFarm(text);
    expect(labels.slice(0, 2)).toEqual(["T", "Bed"]);
    expect(labels).toEqual(expect.arrayContaining(["u8", "optional", "units", "units::Celsius"]));
    for (const absent of ["A", "void", "struct", "units::Meter"]) {
      expect(labels).not.toContain(absent);
    }
  });

  test.each([
    ["struct A { a: units::‸", ["Celsius", "Maybe"]],
    ["struct A { a: farm::units::Ma‸ }", ["Celsius", "Maybe"]],
    ["struct A { a: units::Maybe::‸", ["alternatives"]],
    ["struct A { a: units::Meter::‸", ["call_union", "return_union"]],
    ["struct A { a: units::Meter::call_union::‸", ["alternatives"]],
    ["service Own {} service S : ‸", ["Own", "units", "units::Meter"]],
    ["enum E : ‸", ["i8", "i16", "i32", "i64", "u8", "u16", "u32", "u64"]],
    ["service S { a(); ‸ }", ["procedure …"]],
    ["struct ‸", []],
    ["/‸", []],
    ["enum E { a, ‸", []],
    ["service S { a(x: u8, ‸", []],
    ["struct A { a: array<u8, ‸", []],
    ["struct A { a: units:‸", []],
    ["struct A { a: nowhere::‸", []],
    ["struct A { // a: ‸", []],
    ["struct A { /* a: ‸ */ }", []],
  ])("in %j offers %j", (text, labels) => {
    expect(inFarm(text)).toEqual(labels);
  });

  test("offers void as a result, namespaces, and paths", () => {
    expect(inFarm("service S { a() -> ‸")).toContain("void");
    expect(completions(withUnits("namespace farm::‸"))).toEqual(["units"]);
    expect(completed(withUnits('import "lib/u‸";'), "lib/units")).toBe('import "lib/units";');
    expect(completions(withUnits('import "./‸'))).toEqual(["./lib/units"]);
    expect(completions({ [main]: "", "interfaces/a/b.lidl": 'import "../‸' })).toEqual(["../main"]);
  });

  test("replaces the word that is begun, and leaves blanks for arguments", () => {
    expect(completed("struct A { a: ar‸; }", "array")).toMatch(/a: array<\$\{1:T\}, \$\{2:N\}>;/);
  });
});

describe("hover", () => {
  test("shows a struct's doc comment, offsets and padding", () => {
    const text = "/// One reading.\nstruct ‸A { ok: bool; at: u64; name: string; }";
    expect(hover(text)).toBe(`\`\`\`lidl
struct module::A
\`\`\`

One reading.

Size 24 bytes, alignment 8, plus what it points at

| Offset | Size | Member    | Type                |
| -----: | ---: | :-------- | :------------------ |
|      0 |    1 | \`ok\`      | \`bool\`              |
|      1 |    7 | *padding* |                     |
|      8 |    8 | \`at\`      | \`u64\`               |
|     16 |    4 | \`name\`    | pointer to \`string\` |
|     20 |    4 | *padding* |                     |`);
  });

  test.each([
    ["struct A { a: farm::units::‸Maybe<u64>; }", /Maybe<u64>.*Size 16 .*tag.* 8 \| +8 \| `some`/s],
    ["struct A { a: farm::units::Cel‸sius; }", /In the shade.*Size 4 bytes/s],
    ["struct T {} struct<T> A { a: farm::units::‸Maybe<T>; }", /depends on its arguments/],
    ["struct A { a: u8; ‸b: u32; /// Doc.\n}", /b: u32.*Doc.*Offset 4 in `module::A`, size 4/s],
    ["enum E : u16 { a = 7, ‸b }", /Value 8 of/],
    ["enum ‸E : u16 { a = 7 }", /enum module::E : u16.*Size 2 .* 7 \| `a`/s],
    ["struct A { a: ‸optional<u16>; }", /or none.*Size 4 bytes, alignment 2/s],
    ["service S { ‸f(a: u8, b: u16) -> f64; }", /Request.*Size 4 .*padding.*Reply.*Size 8/s],
    ["service S { f(a: u8, ‸b: u16); }", /Offset 2 in the request of `f`/],
    ["service ‸S : farm::units::Meter { f(); }", /Procedures: `read`, `f`/],
    ["/// A <b> `v<T>` ![x](y)\nstruct ‸A {}", /A \\<b> `v<T>` !\\\[x\]\(y\)/],
    ["struct ‸A { a: A; b }", /struct module::A\n```$/],
  ])("of %j", (text, pattern) => {
    expect(hover(withUnits(text))).toMatch(pattern);
  });

  test("works in YAML, for the library too", () => {
    expect(hover(orchard("litres"))).toContain("litres: u32");
    expect(hover(orchardWith("tests/all.yaml", "led.set", "led.s‸et"))).toContain("set(on: bool)");
  });
});

describe("navigation", () => {
  test.each([
    "struct A { b: ‸B; } struct «B» {}",
    "struct T {} struct<«T»> A { a: vector<T‸>; }",
    "union «U» { a: u8; } struct A { a: U::alter‸natives; }",
    "struct «u8» {} struct A { a: ‸u8; }",
    "struct A { a: ‸u8; }",
    "struct «B» {} struct A { broken; b: ‸B; }",
    { [main]: 'import "./‸b";', "interfaces/b.lidl": "«»" },
    { [main]: 'import "dropped/‸b";', "interfaces/b.lidl": "«»" },
    {
      [main]: "namespace «a»::b; struct A { x: ‸a::B; }",
      "interfaces/b.lidl": "namespace «a»; struct B {}",
    },
    { [main]: "service «S» {}", "services/s/service.yaml": "implements: ‸S" },
    { [main]: "service S {}", "services/s/service.yaml": "implements: ambience::‸led" },
    orchardWith(main, "level()", "«level»()", orchardWith("tests/all.yaml", "far.", "far.‸")),
  ])("goes to definition %#", (sources) => {
    expect(definitions(sources)).toEqual(expected(sources));
  });

  test("can leave the declaration out of the references", () => {
    const text = "struct ‸A {} struct B { A: «A»; }";
    expect(references(text, false)).toEqual(expected(text));
  });

  test("outlines what parses", () => {
    const { service } = open(
      "namespace a::b;\nenum E { x = 1 }\nservice S {\n f(x: u8) -> E;\n g: u8\n}",
    );
    expect(service.outline(main)).toMatchObject([
      { name: "a::b" },
      { name: "E", children: [{ name: "x", detail: "1" }] },
      { name: "S", range: { end: { line: 5 } }, children: [{ name: "f", detail: "(x: u8) -> E" }] },
    ]);
  });
});

describe("a quick fix", () => {
  test.each([
    ["struct A { a: ‸float; }", "struct A { a: f32; }"],
    ["struct A { a: ‸vectr<u8>; }", "struct A { a: vector<u8>; }"],
    ["struct A { a: ‸Celsius; }", "struct A { a: farm::units::Celsius; }"],
    [
      "union U { a: u8; } struct A { a: ‸U::alternativs; }",
      "union U { a: u8; } struct A { a: U::alternatives; }",
    ],
    ["‸strcut A {}", "struct A {}"],
    ["struct A {\n a: u8‸ // c\n b: u8;\n}", "struct A {\n a: u8; // c\n b: u8;\n}"],
    ["struct A { a: u8 ‸b: u8 }", "struct A { a: u8; b: u8 }"],
    ["namespace a‸\nstruct A {}", "namespace a;\nstruct A {}"],
    ["service S {\n f()‸\n g();\n}", "service S {\n f();\n g();\n}"],
    ["enum E { a ‸b }", "enum E { a, b }"],
    ["enum E { a‸; b }", "enum E { a, b }"],
    ["struct A { a: u8‸, b: u8 }", "struct A { a: u8; b: u8 }"],
    ["struct A {}‸;", "struct A {}"],
    ["struct A {\r\n a: u8;‸\r\nstruct B {}", "struct A {\r\n a: u8;\r\n}\r\nstruct B {}"],
    ["struct ‸Box<T> { a: T; }", "struct<T> Box { a: T; }"],
    ["service S {\n f(a: u8‸\n}", "service S {\n f(a: u8)\n}"],
    ["struct A { ‸f32 heat; }", "struct A { heat: f32; }"],
    ["struct A { heat ‸f32; }", "struct A { heat: f32; }"],
    ["struct A { a: ‸u8[4]; }", "struct A { a: array<u8, 4>; }"],
    ["struct A { a: ‸u8?; }", "struct A { a: optional<u8>; }"],
    ["struct A { a: ‸vector<u8; }", "struct A { a: vector<u8>; }"],
    ["service S { f()‸: u8; }", "service S { f() -> u8; }"],
    ["‸# note\nstruct A {}", "// note\nstruct A {}"],
    ["import ‸'lib/units';", 'import "lib/units";'],
    ['import ‸"unist";', 'import "lib/units";'],
    ['import ‸"./units.lidl";', 'import "./lib/units.lidl";'],
    [
      'namespace a;\nstruct A {}\nimport ‸"lib/units";',
      'namespace a;\nimport "lib/units";\nstruct A {}\n',
    ],
    ["enum E { a = ‸300 }", "enum E : u16 { a = 300 }"],
  ])("mends %j", (text, mended) => {
    expect(fixed(withUnits(text))).toEqual([mended]);
    expect(problems(open(withUnits(mended)).files)).toEqual([]);
  });

  test("mends one mistake of several", () => {
    expect(fixed("struct A {\n a: u8‸\n b: u8\n c: u8\n}")).toEqual([
      "struct A {\n a: u8;\n b: u8\n c: u8\n}",
    ]);
    expect(fixed("struct ‸A<T> {\n a T;\n}")).toEqual(["struct<T> A {\n a T;\n}"]);
  });

  test.each(["struct A { a: ‸Unheard; }", "struct A { a: ‸; }", 'import ‸"nowhere";'])(
    "is not offered for %j",
    (text) => expect(fixed(withUnits(text))).toEqual([]),
  );

  test.each([
    ["tests/all.yaml", "far.level", "far.‸levle"],
    ["tests/all.yaml", "expect: [", "‸expcet: ["],
    ["deployment.yaml", "'drip'", "'‸dirp'"],
    ["deployment.yaml", "amount.litres", "amount.‸liters"],
    ["deployment.yaml", "microbit-v2", "‸microbit-2"],
    ["services/log/service.yaml", "orchard::water::Log", "‸Log"],
    ["services/pump/service.yaml", "water::Dose", "water::‸Dos"],
  ])("respells a word of %s: %s", (path, right, wrong) => {
    expect(fixed(orchardWith(path, right, wrong))).toEqual([orchard()[path]]);
  });

  test("is offered in a scenario that ends in .yml", () => {
    const sources = { "deployment.yaml": "format: 1", "tests/a.yml": "steps: [‸wiat: 1s]" };
    expect(fixed(sources)).toEqual(["steps: [wait: 1s]"]);
  });
});

test("formats lidl and YAML, and leaves a syntax error alone", () => {
  const formatted = (path: string, text: string) => {
    const { service, files } = open({ [path]: text });
    return applied(files, { changes: { [path]: service.format(path) } }).get(path);
  };
  expect(formatted(main, "struct   A{\r\na:u8;}")).toBe("struct A {\r\n    a: u8;\r\n}\r\n");
  expect(formatted("deployment.yaml", "nodes:   {a: b}")).toBe("nodes: { a: b }\n");
  expect(formatted(main, "struct   A{")).toBe("struct   A{");
});

test("no feature fails, wherever text is cut out", () => {
  const sources = orchard();
  const paths = Object.keys(sources).filter((path) => !path.endsWith(".cpp"));
  const cuts = fc.tuple(fc.constantFrom(main, main, ...paths), fc.nat(2000), fc.nat(30));
  const check = ([file, start, length]: [string, number, number]) => {
    const text = sources[file] ?? "";
    const at = start % text.length;
    const cut = `${text.slice(0, at)}‸${text.slice(at + length)}`;
    const { service, files, path, position } = open({ ...sources, [file]: cut });
    for (const feature of ["completion", "hover", "definition", "references"] as const) {
      service[feature](path, position);
    }
    service.outline(path);
    for (const { edit = {} } of service.quickFixes(path, { start: position, end: position })) {
      expect(applied(files, edit)).not.toEqual(files);
    }
    try {
      service.prepareRename(path, position);
    } catch (error) {
      expect(error).toBeInstanceOf(RenameRefused);
    }
  };
  fc.assert(fc.property(cuts, check), { seed: 8, numRuns: 40 });
});

test.each([
  ["deps: { ‸next: a }", "needs: { «next»: A }\nconfig: { next: u8 }"],
  ["config: { ne‸xt: 1 }", "needs: { next: A }\nconfig: { «next»: u8 }"],
])("%s leads to its service.yaml", (given, declared) => {
  const sources = {
    [main]: "service A {}",
    "services/s/service.yaml": `implements: A\n${declared}`,
    "deployment.yaml": `format: 1\ninstances: { a: { service: s, in: hub, ${given} } }`,
  };
  expect(definitions(sources)).toEqual(expected(sources));
});
