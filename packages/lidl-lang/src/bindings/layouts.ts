import type { Schema } from "../check/schema.ts";
import { layoutOf } from "../layout.ts";
import { contentsOf } from "./contents.ts";

export interface TypeLayout {
  size: number;
  align: number;
  /** A struct's fields or a union's variants. An enum has none. */
  members: Record<string, { offset: number }>;
}

/** Where each type's bytes go on the wire, by its qualified name. */
export function typeLayouts(schema: Schema): Record<string, TypeLayout> {
  return Object.fromEntries(
    contentsOf(schema).types.map((type) => {
      const { size, align, offsets } = layoutOf(type);
      const fields = type.kind === "enum" ? [] : type.fields;
      const members = offsets.map((offset, index) => [fields[index]?.name, { offset }]);
      return [type.name, { size, align, members: Object.fromEntries(members) }];
    }),
  );
}
