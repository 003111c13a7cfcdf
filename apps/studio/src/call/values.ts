// Between lidl values and the text in a form's fields.

import {
  type Field,
  formatValue,
  normalizeValue,
  parseValue,
  type Type,
  type Value,
  ValueError,
} from "@ambience/lidl-lang";

const isWord = (type: Type): boolean =>
  type.kind === "ptr" ? isWord(type.target) : type.kind === "string" || type.kind === "enum";

/** Strings and enums are typed bare, and all else as JSON. So an empty optional is `null`. */
export function textOf(value: Value | undefined): string {
  if (value === undefined) return "";
  return typeof value === "string" ? value : formatValue(value);
}

function parse(type: Type, text: string): unknown {
  if (isWord(type)) return text;
  if (type.kind === "ptr") return parse(type.target, text);
  if (type.kind === "optional") {
    const isEmpty = text.trim() === "null" || (text.trim() === "" && !isWord(type.value));
    return isEmpty ? null : parse(type.value, text);
  }
  if (type.kind !== "scalar") return parseValue(text);
  const word = text.trim();
  if (/^(true|false|0|-?[1-9]\d*)$/.test(word)) return parseValue(word);
  // Any other word is left for the type to judge, which names what it expected.
  return word !== "" && Number.isFinite(Number(word)) ? Number(word) : word;
}

export type Reading = { value: Value; problem?: undefined } | { problem: string };

export function readText(type: Type, text: string): Reading {
  try {
    const value = parse(type, text);
    // It is only checked: as an f32 is received, 0.1 would come back with a tail of digits.
    normalizeValue(type, value);
    return { value: value as Value };
  } catch (error) {
    if (error instanceof ValueError) return { problem: error.message };
    throw error;
  }
}

/** The few values that a type has, if it is picked from a list. */
export function choicesOf(type: Type): string[] | undefined {
  if (type.kind === "optional") {
    const choices = choicesOf(type.value);
    return choices && ["null", ...choices];
  }
  if (type.kind === "enum") return type.members.map(({ name }) => name);
  return type.kind === "scalar" && type.name === "bool" ? ["false", "true"] : undefined;
}

/** One field of a form: a parameter, or a member of one that is a struct. */
export interface Leaf {
  path: string[];
  type: Type;
}

const maxDepth = 3;
const isOpened = (type: Type, depth: number): type is Type & { fields: Field[] } =>
  type.kind === "struct" && depth < maxDepth;

export function leavesOf(fields: Field[], parent: string[] = []): Leaf[] {
  return fields.flatMap(({ name, type }) => {
    const path = [...parent, name];
    return isOpened(type, path.length) ? leavesOf(type.fields, path) : [{ path, type }];
  });
}

/** Puts together the values of the leaves. */
export function assemble(
  fields: Field[],
  leafValue: (leaf: Leaf) => Value,
  parent: string[] = [],
): Record<string, Value> {
  return Object.fromEntries(
    fields.map(({ name, type }) => {
      const path = [...parent, name];
      const opened = isOpened(type, path.length);
      return [name, opened ? assemble(type.fields, leafValue, path) : leafValue({ path, type })];
    }),
  );
}

export function valueAt(value: Value | undefined, [name, ...rest]: string[]): Value | undefined {
  if (name === undefined) return value;
  if (typeof value !== "object" || value === null || Array.isArray(value)) return undefined;
  return valueAt(Object.hasOwn(value, name) ? value[name] : undefined, rest);
}

/** For reading: spaced, with bare field names, and floats no longer than their precision. */
export function showValue(type: Type, value: Value): string {
  if (type.kind === "ptr") return showValue(type.target, value);
  if (type.kind === "void") return "done";
  if (type.kind === "optional" && value !== null) return showValue(type.value, value);
  if (type.kind === "enum") return textOf(value);
  if (type.kind === "scalar" && typeof value === "number") {
    return String(type.name === "f32" ? shortestF32(value) : value);
  }
  if ("element" in type && Array.isArray(value)) {
    return `[${value.map((each) => showValue(type.element, each)).join(", ")}]`;
  }
  return "fields" in type ? `{ ${showFields(type.fields, value)} }` : formatValue(value);
}

export function showFields(fields: Field[], value: Value): string {
  return fields
    .flatMap(({ name, type }) => {
      const member = valueAt(value, [name]);
      return member === undefined ? [] : `${name}: ${showValue(type, member)}`;
    })
    .join(", ");
}

function shortestF32(value: number): number {
  for (let digits = 1; digits < 10; digits++) {
    const short = Number(value.toPrecision(digits));
    if (Math.fround(short) === Math.fround(value)) return short;
  }
  return value;
}
