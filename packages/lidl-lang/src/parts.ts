import type { EnumType, Field, Procedure, Type } from "./types.ts";

/** The types that a type is made from, one level down. */
export function partsOf(type: Type): Type[] {
  switch (type.kind) {
    case "vector":
    case "array":
      return [type.element];
    case "ptr":
      return [type.target];
    case "struct":
    case "union":
      return [...(type.arguments ?? []), ...type.fields.map((field) => field.type)];
    default:
      return [];
  }
}

/** The fields of a procedure's reply. */
export function resultFields({ result }: Procedure): Field[] {
  return [{ name: "ret0", type: result }];
}

/** The implicit enum `U::alternatives`. `impliedBy` is the declaration that `union` comes from. */
export function alternativesOf(union: string, variants: string[], impliedBy = union): EnumType {
  const members = variants.map((name, value) => ({ name, value }));
  return { kind: "enum", name: `${union}::alternatives`, base: "i8", members, impliedBy };
}
