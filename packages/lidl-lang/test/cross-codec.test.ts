// The TypeScript codec against kernel/wire, which runs under ASan and UBSan.

import { execFileSync } from "node:child_process";
import fc from "fast-check";
import { beforeAll, describe, expect, test } from "vitest";
import {
  cppDescriptor,
  cppTypes,
  decodeMessage,
  encodeMessage,
  type Field,
  type Value,
  WireError,
} from "../src/index.ts";
import { messagesOf, mutationsOf, seed } from "./support/arbitraries.ts";
import { cppFolder, cppLiteral, testMessages } from "./support/cpp.ts";
import { fromHex, toHex } from "./support/schemas.ts";

const { buildProgram } = await cppFolder();

const messages = testMessages.map(({ name, fields }, index) => {
  const values = fc.sample(messagesOf(fields), { seed, numRuns: 100 });
  const encoded = values.map((value) => encodeMessage(fields, value));
  return { name, fields, index, encoded, literal: values.at(-1) ?? {} };
});

let program: string;

beforeAll(async () => {
  const handlers = messages.map(({ fields, literal }) => {
    const codec = `test::codec<${fields.map(({ type }) => cppDescriptor(type))}>`;
    const values = fields.map(({ name, type }) => cppLiteral(type, literal[name] as Value));
    return `{${codec}::echo, [] { ${codec}::print_owned(${values}); }}`;
  });
  const types = cppTypes(messages.flatMap(({ fields }) => fields.map(({ type }) => type)));
  const main = `int main() { test::relay({\n${handlers.join(",\n")}}); }`;
  program = await buildProgram("relay", `#include "relay.hpp"\n${types}\n${main}\n`);
});

function ask(index: number, words: string[]): string[] {
  const input = words.map((word) => `${index} ${word}\n`).join("");
  return execFileSync(program, { input, encoding: "utf8", maxBuffer: 2 ** 26 })
    .trimEnd()
    .split("\n");
}

/** For each input, what C++ encodes after `decode` and after `decode_owned`. */
function echo(index: number, inputs: Uint8Array[]): string[][] {
  const words = inputs.map((bytes) => `x${toHex(bytes)}`);
  return ask(index, words).map((line) => line.split(" "));
}

function outcome(fields: Field[], hex: string) {
  try {
    return decodeMessage(fields, fromHex(hex));
  } catch (error) {
    if (error instanceof WireError) return "refused";
    throw error;
  }
}

describe.each(messages)("$name", ({ fields, index, encoded, literal }) => {
  test("a value written in C++ gives the same bytes", () => {
    expect(ask(index, ["literal"])).toEqual([toHex(encodeMessage(fields, literal))]);
  });

  test("C++ decodes every message and encodes it again byte for byte", () => {
    expect(echo(index, encoded)).toEqual(encoded.map(toHex).map((hex) => [hex, hex]));
  });

  test("both refuse the same mutated messages, and read the same values from the rest", () => {
    const mutants = encoded.flatMap((bytes, offset) =>
      fc.sample(mutationsOf(bytes), { seed: seed + offset, numRuns: 10 }),
    );
    const expected = mutants.map((bytes) => outcome(fields, toHex(bytes)));
    const answers = echo(index, mutants);
    expect(answers).toHaveLength(mutants.length);
    for (const [at, [viewed = "", owned]] of answers.entries()) {
      const input = toHex(mutants[at] as Uint8Array);
      expect(owned, input).toBe(viewed);
      expect(viewed === "refused", input).toBe(expected[at] === "refused");
      if (viewed !== "refused") expect(outcome(fields, viewed), input).toEqual(expected[at]);
    }
    const refused = expected.filter((result) => result === "refused").length;
    expect(Math.min(refused, mutants.length - refused)).toBeGreaterThan(20);
  });
});
