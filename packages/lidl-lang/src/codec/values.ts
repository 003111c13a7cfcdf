import type { EnumMember, EnumType, Type, Value } from "../types.ts";
import { decodeRoot } from "./decode.ts";
import { encodeRoot } from "./encode.ts";

/** The value as its receiver would see it. Throws `ValueError` if it does not fit the type. */
export function normalizeValue(type: Type, value: unknown): Value {
  // A root is found by its size, which a string or a vector does not have in advance.
  const root: Type = { kind: "ptr", target: type };
  return decodeRoot(root, encodeRoot(root, value));
}

/** Deep equality. The order of fields does not matter, NaN equals NaN, and 1 equals 1n. */
export function valuesEqual(a: Value, b: Value): boolean {
  if (a === null || b === null) return a === b;
  if (typeof a === "object" && typeof b === "object") {
    const others = new Map(Object.entries(b));
    const entries = Object.entries(a);
    if (Array.isArray(a) !== Array.isArray(b) || entries.length !== others.size) return false;
    return entries.every(([key, value]) => {
      const other = others.get(key);
      return other !== undefined && valuesEqual(value, other);
    });
  }
  const exact = (value: Value) =>
    typeof value === "number" && Number.isInteger(value) ? BigInt(value) : value;
  return Object.is(exact(a), exact(b));
}

/** The member whose value is zero, or else the first. */
export function defaultMember({ members }: EnumType): EnumMember | undefined {
  return members.find(({ value }) => value === "0") ?? members[0];
}

/** Zeros, empty sequences and a union's first variant. An empty enum or union has no valid value. */
export function defaultValue(type: Type): Value {
  switch (type.kind) {
    case "scalar":
      if (type.name === "bool") return false;
      return type.name === "i64" || type.name === "u64" ? 0n : 0;
    case "enum":
      return defaultMember(type)?.name ?? "";
    case "string":
      return "";
    case "optional":
    case "void":
      return null;
    case "vector":
      return [];
    case "array":
      return Array.from({ length: type.length }, () => defaultValue(type.element));
    case "ptr":
      return defaultValue(type.target);
    default: {
      const fields = type.kind === "union" ? type.fields.slice(0, 1) : type.fields;
      return Object.fromEntries(fields.map((field) => [field.name, defaultValue(field.type)]));
    }
  }
}
