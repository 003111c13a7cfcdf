import { abbreviate } from "../names.ts";
import type { Value } from "../types.ts";
import { ValueError } from "./errors.ts";

/** Compact JSON. A bigint keeps every digit; NaN and the infinities become strings. */
export function formatValue(value: Value): string {
  if (typeof value === "bigint") return String(value);
  if (typeof value === "number" && !Number.isFinite(value)) return `"${value}"`;
  if (Object.is(value, -0)) return "-0";
  if (typeof value !== "object" || value === null) return JSON.stringify(value);
  if (Array.isArray(value)) return `[${value.map(formatValue).join(",")}]`;
  const members = Object.entries(value).map(
    ([name, member]) => `${JSON.stringify(name)}:${formatValue(member)}`,
  );
  return `{${members.join(",")}}`;
}

const stringOrNumber = /"[^"\\]*(?:\\.[^"\\]*)*"|-?\d[\d.eE+-]*/g;

/** Reads JSON. An integer that a number cannot hold exactly becomes a bigint. */
export function parseValue(text: string): unknown {
  try {
    JSON.parse(text);
    // Node.js 20 does not show a reviver the source, so each number is swapped for its index.
    const numbers: string[] = [];
    const indexed = text.replace(stringOrNumber, (token) =>
      token.startsWith('"') ? token : String(numbers.push(token) - 1),
    );
    return JSON.parse(indexed, (_, value: unknown) =>
      typeof value === "number" ? parseNumber(numbers[value] ?? "") : value,
    );
  } catch (error) {
    if (error instanceof SyntaxError) throw new ValueError([], `not valid JSON: ${error.message}`);
    if (error instanceof RangeError) throw new ValueError([], "the JSON nests too deeply");
    throw error;
  }
}

function parseNumber(text: string): number | bigint {
  const number = Number(text);
  if (!Number.isFinite(number)) throw new ValueError([], `${abbreviate(text)} is too large`);
  return Number.isSafeInteger(number) || /[.eE]/.test(text) ? number : BigInt(text);
}
