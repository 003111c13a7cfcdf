import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { checkLidl, loadImports } from "../src/index.ts";
import { limits } from "../src/limits.ts";
import { check } from "./support/schemas.ts";

const repeat = (count: number, part: (index: number) => string) =>
  Array.from({ length: count }, (_, index) => part(index)).join("");
const codesOf = (text: string) => [...new Set(check(text).diagnostics.map(({ code }) => code))];

const nested = (depth: number) =>
  `service S { p() -> ${"vector<".repeat(depth)}u8${">".repeat(depth)} }`;
const chain = (depth: number) =>
  `${repeat(depth, (i) => `struct A${i} { a: A${i + 1} }`)} struct A${depth} {}`;
const heirs = (depth: number) =>
  `service S0 {} ${repeat(depth, (i) => `service S${i + 1} : S${i} {}`)}`;

test.each<[string, number, (size: number) => string]>([
  ["file-too-large", limits.fileLength, (size) => " ".repeat(size)],
  ["name-too-long", limits.nameLength, (size) => `struct A { ${"a".repeat(size)}: u8 }`],
  ["name-too-long", limits.nameLength, (size) => `namespace a::${"b".repeat(size - 3)};`],
  ["too-deep", limits.nesting, nested],
  ["too-deep", limits.nesting, chain],
  ["too-deep", limits.nesting, heirs],
  ["too-deep", limits.nesting, (size) => `namespace a${"::a".repeat(size - 1)};`],
  [
    "type-too-large",
    limits.typeParts,
    (size) => `enum E : u16 { ${repeat(size - 1, (i) => `m${i},`)} }`,
  ],
  ["type-too-large", limits.typeBytes / 8, (size) => `struct A { a: array<f64, ${size}> }`],
  ["schema-too-large", limits.declarations, (size) => repeat(size, (i) => `enum E${i} {}`)],
  [
    "too-many-procedures",
    limits.procedures,
    (size) => `service S { ${repeat(size, (i) => `p${i}() -> u8;`)} }`,
  ],
  [
    "too-many-variants",
    limits.variants,
    (size) => `union U { ${repeat(size, (i) => `v${i}: u8;`)} }`,
  ],
])("%s starts just past %i", (code, limit, textOfSize) => {
  expect(codesOf(textOfSize(limit))).toEqual([]);
  expect(codesOf(textOfSize(limit + 1))).toEqual([code]);
});

const wide = `struct<T> Wide { ${repeat(5000, (i) => `f${i}: T;`)} }`;

test.each([
  ["nesting that would overflow the stack", "too-deep", nested(100_000)],
  ["a chain that would overflow the stack", "too-deep", chain(5000)],
  ["a length beyond any number", "array-length", `struct A { a: array<u8, ${"9".repeat(400)}> }`],
  [
    "a type that doubles at each level",
    "type-too-large",
    `struct A0 {} ${repeat(30, (i) => `struct A${i + 1} { a: A${i}; b: A${i} }`)}`,
  ],
  [
    "many instances of a wide generic",
    "schema-too-large",
    wide + repeat(2000, (i) => `struct E${i} {} struct A${i} { a: Wide<E${i}> }`),
  ],
  [
    "many uses of a wide type",
    "schema-too-large",
    `${wide} service S { ${repeat(300, (i) => `p${i}() -> Wide<u8>;`)} }`,
  ],
])("refuses %s", (_, code, text) => {
  expect(codesOf(text).filter((each) => each !== "too-many-errors")).toEqual([code]);
});

test("errors are bounded in number and in length", () => {
  const text = repeat(1500, (i) => `struct A${i} { a: ${"long::".repeat(20)}B }`);
  const { diagnostics } = check(text);
  expect(diagnostics).toHaveLength(limits.errorsPerFile + 1);
  expect(diagnostics.at(-1)?.message).toBe("only 1000 errors of a file are reported");
  expect(diagnostics[0]?.message.length).toBeLessThan(100);
});

test("warnings do not crowd out an error", () => {
  const text = `${repeat(200, (i) => `struct A${i} : B {}`)} struct C { c: Unknown }`;
  expect(codesOf(text)).toEqual(["ignored-base", "unknown-type"]);
});

test("an endless chain of imports ends", () => {
  const files = loadImports("0.lidl", [], (path) => `import "./${Number.parseInt(path, 10) + 1}";`);
  expect(files.size).toBe(limits.importedFiles);
  expect(checkLidl(files).diagnostics).toMatchObject([{ code: "unknown-import" }]);
});

test("the manual states every limit", () => {
  const page = readFileSync(new URL("../../../docs/limits.md", import.meta.url), "utf8");
  const section = page.split("\n## ").find((text) => text.startsWith("lidl\n"));
  const stated = section?.match(/(?<=\| )[\d,]+(?= \|$)/gm);
  expect(stated).toEqual(Object.values(limits).map((limit) => limit.toLocaleString("en")));
});
