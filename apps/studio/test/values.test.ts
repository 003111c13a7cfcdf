import { checkLidl, defaultValue, findInterface, normalizeValue } from "@ambience/lidl-lang";
import { expect, test } from "vitest";
import { assemble, choicesOf, leavesOf, readText, showFields, textOf } from "../src/call/values.ts";

const source = `namespace t;
enum colour : u8 { red, green }
struct point { x: f32; tint: colour; }
union either { n: u8; s: string; }
service all { take(at: point, big: u64, on: bool, name: string, list: vector<i8>, pick: either) -> bool;
  maybe(n: optional<u8>, s: optional<string>, on: optional<bool>); }
`;
const { schema } = checkLidl(new Map([["t.lidl", source]]));
const parameters = findInterface(schema, "t::all")?.procedures[0]?.parameters ?? [];
const leaves = leavesOf(parameters);

function read(field: string, text: string) {
  const leaf = leaves.find(({ path }) => path.join(".") === field);
  return leaf && readText(leaf.type, text);
}

test("a struct has a field for each member, and every field starts out valid", () => {
  expect(leaves.map(({ path }) => path.join(".")).join(" ")).toBe(
    "at.x at.tint big on name list pick",
  );
  for (const { type } of leaves) {
    expect(readText(type, textOf(defaultValue(type)))).toHaveProperty("value");
  }
});

test.each([
  ["big", "18446744073709551615", 2n ** 64n - 1n],
  ["name", ' "12" ', ' "12" '],
  ["at.x", "0.1", 0.1],
  ["at.x", ".5", 0.5],
  ["at.x", "NaN", "NaN"],
  ["pick", '{ "s": "x" }', { s: "x" }],
])("%s reads %j", (field, text, value) => {
  expect(read(field, text)).toEqual({ value });
});

test.each([
  ["big", "-1", /out of range/],
  ["at.x", "", /expected a number/],
  ["at.x", "1,5", /expected a number/],
  ["list", "[1, 200]", /\[1\].*out of range/],
  ["list", "[1,", /not valid JSON/],
])("%s refuses %j", (field, text, problem) => {
  expect(read(field, text)).toEqual({ problem: expect.stringMatching(problem) });
});

test("an empty optional is typed as it is shown, and is not the empty string", () => {
  const types = findInterface(schema, "t::all")?.procedures[1]?.parameters.map(({ type }) => type);
  const readAll = (text: string) => types?.map((type) => readText(type, text));
  expect(readAll(textOf(null))).toEqual([{ value: null }, { value: null }, { value: null }]);
  expect(readAll("")).toEqual([{ value: null }, { value: "" }, { value: null }]);
  expect(types?.map(choicesOf)).toEqual([undefined, undefined, ["null", "false", "true"]]);
});

test("values are shown as they were typed", () => {
  const value = assemble(parameters, ({ path, type }) =>
    path.at(-1) === "x" ? normalizeValue(type, 0.1) : defaultValue(type),
  );
  expect(showFields(parameters, value)).toBe(
    'at: { x: 0.1, tint: red }, big: 0, on: false, name: "", list: [], pick: { n: 0 }',
  );
});
