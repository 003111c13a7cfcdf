import fc from "fast-check";
import { expect, test } from "vitest";
import { decodeMessage, encodeMessage, layoutOf, WireError } from "../src/index.ts";
import { messagesOf, schemaTexts, seed } from "./support/arbitraries.ts";
import { fieldsOf, fromHex, proceduresOf, soundSchema, toHex, typeOf } from "./support/schemas.ts";

const declarations = `
  enum Valve { shut, open }
  struct Nothing {}
  struct Tail { a: u32; b: u8; }
  struct Outer { tail: Tail; c: u8; }
  struct Mixed { a: bool; b: f64; c: Valve; d: u16; e: Nothing; }
  struct Label { shelf: u8; text: string; weight: u32; }
  struct Holder { label: Label; names: array<string, 3>; }
  union Odd { bytes: array<u8, 3>; half: u16; }
  union Wide { small: u8; large: f64; }
  union Never {}
  service Pump { ping() -> bool; run(litres: f64, valve: Valve) -> bool; }`;

test.each([
  ["Nothing", 1, 1, []],
  ["Valve", 1, 1, []],
  ["Outer", 12, 4, [0, 8]],
  ["Mixed", 24, 8, [0, 8, 16, 18, 20]],
  ["array<Tail, 3>", 24, 4, []],
  ["Odd", 6, 2, [2, 2]],
  ["Wide", 16, 8, [8, 8]],
  ["Never", 1, 1, []],
  ["Pump::call_union", 24, 8, [8, 8]],
  ["Label", 12, 4, [0, 4, 8]],
  ["Holder", 8, 4, [0, 4]],
])("%s has size %i, alignment %i and offsets %j", (name, size, align, offsets) => {
  const layout = layoutOf(typeOf(name, soundSchema(declarations)));
  expect(layout).toMatchObject({ size, align, offsets });
});

test.each<[string, Record<string, unknown>, string]>([
  ["", {}, "00"],
  ["a: bool, b: i16, c: f32", { a: true, b: -2, c: 1 }, "01 00 feff 0000803f"],
  ["a: u64", { a: 2n ** 64n - 2n }, "feffffffffffffff"],
  ["a: Valve, b: Odd", { a: "open", b: { half: 0x1234 } }, "01 00 01 00 3412 0000"],
  [
    "shelf: u8, text: string, weight: u32",
    { shelf: 7, text: "fig", weight: 300 },
    "03000000 666967 00 07000000 0c000000 2c010000",
  ],
  ["a: vector<f64>", { a: [] }, "00000000 00000000 08000000"],
  [
    "a: ptr<u8>, b: span<u64>",
    { a: 9, b: [1n] },
    "09000000 01000000 0100000000000000 10000000 10000000",
  ],
  ["a: ptr<string>", { a: "é" }, "02000000 c3a9 0000 08000000"],
  [
    "a: array<string, 2>",
    { a: ["x", ""] },
    "01000000 78000000 00000000 0c000000 08000000 08000000",
  ],
])("the bytes of (%s)", (parameters, values, hex) => {
  const fields = fieldsOf(parameters, declarations);
  expect(toHex(encodeMessage(fields, values))).toBe(toHex(fromHex(hex)));
  expect(decodeMessage(fields, fromHex(hex))).toEqual(values);
});

test.each([
  ["a: u32", "000000", "has 3 bytes, but needs 4"],
  ["a: u32", "00 00000000", "misaligned"],
  ["a: bool", "02", "2 is not a bool"],
  ["a: Valve", "ff", "has no member -1"],
  ["a: Odd", "02 00 0000 0000", "has no variant 2"],
  ["a: string", "00000000 00000000", "no target before it"],
  ["a: string", "00000000 08000000", "no target before it"],
  ["a: ptr<u32>", "00000000 00000000 06000000", "misaligned"],
  ["a: vector<u32>", "00000040 04000000", "past the end"],
  ["a: string, b: string", "04000000 66696773 08000000 0c000000", "overlap"],
])("(%s) refuses %s", (parameters, hex, problem) => {
  const decode = () => decodeMessage(fieldsOf(parameters, declarations), fromHex(hex));
  expect(decode).toThrow(WireError);
  expect(decode).toThrow(problem);
});

test("a message may be far longer than 16-bit offsets would allow", () => {
  const fields = fieldsOf("text: string, bytes: vector<u8>");
  const values = { text: "é".repeat(70_000), bytes: Array<number>(70_000).fill(7) };
  expect(decodeMessage(fields, encodeMessage(fields, values))).toEqual(values);
});

test("any value of any schema comes back, from the same bytes", () => {
  const cases = schemaTexts("a").chain((text) => {
    const fields = proceduresOf(text)[0]?.parameters ?? [];
    return fc.tuple(fc.constant(fields), messagesOf(fields));
  });
  // An f32 comes back as a shorter decimal, so numbers are compared at its precision.
  const rounded = (value: unknown) =>
    JSON.stringify(value, (_, part) => {
      if (typeof part === "number") return String(Math.fround(part));
      return typeof part === "bigint" ? String(part) : part;
    });
  const property = fc.property(cases, ([fields, values]) => {
    const bytes = encodeMessage(fields, values);
    const decoded = decodeMessage(fields, bytes);
    expect(rounded(decoded)).toBe(rounded(values));
    expect(encodeMessage(fields, decoded)).toEqual(bytes);
  });
  fc.assert(property, { seed, numRuns: 200 });
});
