import type { EnumType, Field, Procedure, Type } from "./types.ts";

/** The types that a type is made from, one level down. */
export function partsOf(type: Type): Type[] {
  switch (type.kind) {
    case "vector":
    case "array":
      return [type.element];
    case "ptr":
      return [type.target];
    case "optional":
      return [type.value];
    case "struct":
    case "union":
      return [...(type.arguments ?? []), ...type.fields.map((field) => field.type)];
    default:
      return [];
  }
}

/** The type itself, or what a `ptr` leads to: the two have the same values. */
export function withoutPointers(type: Type): Type {
  return type.kind === "ptr" ? withoutPointers(type.target) : type;
}

/** Whether a field or an argument of this type may be left out. */
export function isOptional(type: Type): boolean {
  return withoutPointers(type).kind === "optional";
}

/** The fields of a procedure's reply. */
export function resultFields({ result }: Procedure): Field[] {
  return [{ name: "ret0", type: result }];
}

/** The implicit enum `U::alternatives`. `impliedBy` is the declaration that `union` comes from. */
export function alternativesOf(union: string, variants: string[], impliedBy = union): EnumType {
  const members = variants.map((name, index) => ({ name, value: String(index) }));
  return { kind: "enum", name: `${union}::alternatives`, base: "i8", members, impliedBy };
}
