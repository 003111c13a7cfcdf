// What a user's value must be to stand for a type, one level at a time.

import { abbreviate, didYouMean, nearest, typeName } from "../names.ts";
import { isOptional } from "../parts.ts";
import { integerRanges, isIntegerName } from "../scalars.ts";
import type { EnumType, Field, IntegerName, RecordType, ScalarName, Type } from "../types.ts";
import { ValueError, type ValuePath } from "./errors.ts";
import type { ScalarValue } from "./scalar-io.ts";

export function acceptScalar(name: ScalarName, value: unknown, path: ValuePath): ScalarValue {
  if (isIntegerName(name)) return acceptInteger(name, value, path);
  if (name === "bool") {
    return typeof value === "boolean" ? value : refuse("true or false", value, path);
  }
  if (value === "NaN" || value === "Infinity" || value === "-Infinity") return Number(value);
  if (typeof value !== "number" && typeof value !== "bigint") {
    return refuse("a number", value, path);
  }
  const stored = name === "f32" ? Math.fround(Number(value)) : Number(value);
  if (!Number.isFinite(stored) && (typeof value === "bigint" || Number.isFinite(value))) {
    throw new ValueError(path, `${describe(value)} is too large for ${name}`);
  }
  // NaNs differ in their bits, and equal values must give equal bytes.
  return Number.isNaN(stored) ? Number.NaN : stored;
}

function acceptInteger(name: IntegerName, value: unknown, path: ValuePath): bigint {
  const isWide = name.endsWith("64");
  const isDecimal = isWide && typeof value === "string" && /^-?\d{1,40}$/.test(value);
  const isWhole =
    typeof value === "bigint" || (typeof value === "number" && Number.isInteger(value));
  if (!isDecimal && !isWhole) return refuse("a whole number", value, path);
  const integer = BigInt(value);
  const { min, max } = integerRanges[name];
  if (integer < min || integer > max) {
    throw new ValueError(path, `${describe(value)} is out of range for ${name} (${min} to ${max})`);
  }
  if (typeof value === "number" && !Number.isSafeInteger(value)) {
    throw new ValueError(path, `${value} may have been rounded; write it as a decimal string`);
  }
  return integer;
}

export function acceptNothing(value: unknown, path: ValuePath): void {
  if (value !== null) refuse("null, as there is no result", value, path);
}

export function acceptString(value: unknown, path: ValuePath): Uint8Array {
  if (typeof value !== "string") return refuse("a string", value, path);
  if (/\p{Surrogate}/u.test(value)) throw new ValueError(path, "the text is not valid Unicode");
  return new TextEncoder().encode(value);
}

export function acceptEnum(type: EnumType, value: unknown, path: ValuePath): bigint {
  const member = type.members.find(({ name }) => name === value);
  if (member !== undefined) return BigInt(member.value);
  const name = typeof value === "string" ? value : "";
  const problem = `${describe(value)} is not a member of ${type.name}`;
  throw new ValueError(path, `${problem}; ${suggest(name, type.members)}`);
}

export function acceptList(type: Type, value: unknown, path: ValuePath): ArrayLike<unknown> {
  if (!Array.isArray(value) && !(value instanceof Uint8Array)) return refuse("a list", value, path);
  if (type.kind === "array" && value.length !== type.length) {
    const problem = `${typeName(type)} needs ${type.length} elements, not ${value.length}`;
    throw new ValueError(path, problem);
  }
  return value;
}

/** The members that are present: all of a struct's, in order, or one of a union's. */
export function acceptRecord(
  { kind, fields }: RecordType,
  value: unknown,
  path: ValuePath,
): (Field & { index: number; value: unknown })[] {
  const expected = kind === "union" ? "an object with exactly one variant" : "an object";
  if (typeof value !== "object" || value === null || Array.isArray(value)) {
    return refuse(expected, value, path);
  }
  const given = new Map(Object.entries(value).filter(([, member]) => member !== undefined));
  for (const { name, type } of kind === "struct" ? fields : []) {
    if (!given.has(name) && isOptional(type)) given.set(name, null);
  }
  const present = fields.flatMap((field, index) =>
    given.has(field.name) ? [{ ...field, index, value: given.get(field.name) }] : [],
  );
  if (given.size > present.length) {
    const name = [...given.keys()].find((key) => !fields.some((field) => field.name === key)) ?? "";
    const problem = `unknown ${kind === "union" ? "variant" : "field"}; ${suggest(name, fields)}`;
    throw new ValueError([...path, name], problem);
  }
  if (kind === "union" && present.length !== 1) {
    throw new ValueError(path, `expected ${expected}, but it has ${present.length}`);
  }
  const missing = kind === "struct" && fields.find(({ name }) => !given.has(name));
  if (missing) {
    throw new ValueError([...path, missing.name], `missing; expected ${typeName(missing.type)}`);
  }
  return present;
}

function suggest(name: string, members: { name: string }[]): string {
  const names = members.map((member) => member.name);
  if (names.length === 0) return "there are none";
  return didYouMean(nearest(name, names)) ?? `expected one of: ${abbreviate(names.join(", "))}`;
}

function refuse(expected: string, value: unknown, path: ValuePath): never {
  throw new ValueError(path, `expected ${expected}, but got ${describe(value)}`);
}

function describe(value: unknown): string {
  if (Array.isArray(value)) return "a list";
  if (typeof value === "object" && value !== null) return "an object";
  if (value === undefined) return "nothing";
  return abbreviate(typeof value === "string" ? JSON.stringify(value) : String(value));
}
