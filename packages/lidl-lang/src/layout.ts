// Where bytes go. kernel/wire works out the same numbers in C++.

import { memoize } from "./memoize.ts";
import { scalarSizes } from "./scalars.ts";
import type { Field, RecordType, Type } from "./types.ts";

export interface Layout {
  /** In bytes. For a string or a vector, that of the count that its contents follow. */
  size: number;
  align: number;
  /** Whether it holds a string, a vector or a `ptr`. As a member it is then behind a pointer. */
  reference: boolean;
  /** Of a struct's fields or a union's variants, in order, or of an optional's value. */
  offsets: number[];
}

/** The size and the alignment of a pointer and of a count. */
export const wordSize = 4;
const word: Layout = { size: wordSize, align: wordSize, reference: true, offsets: [] };

export function alignUp(offset: number, align: number): number {
  return Math.ceil(offset / align) * align;
}

/** The layout of the type itself, rather than of a pointer to it. */
export const layoutOf: (type: Type) => Layout = memoize((type: Type): Layout => {
  switch (type.kind) {
    case "scalar":
    case "enum": {
      const size = scalarSizes[type.kind === "enum" ? type.base : type.name];
      return { size, align: size, reference: false, offsets: [] };
    }
    case "array": {
      const element = slotOf(type.element);
      return { ...element, size: element.size * type.length, offsets: [] };
    }
    case "struct":
    case "union":
      return recordLayout(type);
    case "optional":
      return recordLayout({ kind: "union", fields: [{ name: "value", type: type.value }] });
    case "void":
      return recordLayout({ kind: "struct", fields: [] });
    default:
      return word;
  }
});

/** The room that a type takes as a field, a variant or an element. */
export function slotOf(type: Type): Layout {
  const layout = layoutOf(type);
  return layout.reference ? word : layout;
}

/** What the type's slot points at, or nothing if the slot holds the value. */
export function pointeeOf(type: Type): Type | undefined {
  if (type.kind === "ptr") return type.target;
  return layoutOf(type).reference ? type : undefined;
}

/** A message's root is the struct of its fields. */
export function rootOf(fields: Field[]): RecordType {
  return { kind: "struct", name: "message", fields };
}

function recordLayout({ kind, fields }: Pick<RecordType, "kind" | "fields">): Layout {
  const slots = fields.map((field) => slotOf(field.type));
  const align = slots.reduce((most, slot) => Math.max(most, slot.align), 1);
  let end = 0;
  const offsets = slots.map((slot) => {
    // Every variant starts at the first aligned offset after the one-byte tag.
    const offset = kind === "union" ? align : alignUp(end, slot.align);
    end = Math.max(end, offset + slot.size);
    return offset;
  });
  const reference = slots.some((slot) => slot.reference);
  return { size: alignUp(Math.max(end, 1), align), align, reference, offsets };
}
