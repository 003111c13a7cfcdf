// How YAML writes the values of a lidl type.

import { type Field, type Type, typeName } from "@ambience/lidl-lang";
import type { Shape } from "@ambience/manifest-model/schemas";

/** Fields are worked out on demand, since a short schema can expand to a very large type. */
export function valueShape(type: Type | undefined): Shape {
  switch (type?.kind) {
    case "scalar":
      return type.name === "bool" ? { examples: [true, false] } : {};
    case "enum":
      return { anyOf: type.members.map(({ name, doc }) => ({ const: name, description: doc })) };
    case "ptr":
      return valueShape(type.target);
    case "optional":
      return { anyOf: [valueShape(type.value), { const: "null" }] };
    case "array":
    case "vector":
      return { type: "array", items: valueShape(type.element) };
    case "struct":
    case "union":
      return {
        type: "object",
        get properties() {
          return fieldShapes(type.fields);
        },
      };
    default:
      return {};
  }
}

export function fieldShapes(fields: readonly Field[] = []): Record<string, Shape> {
  const shapeOf = ({ type, doc }: Field) => ({
    title: typeName(type),
    description: doc,
    anyOf: [valueShape(type)],
  });
  return Object.fromEntries(fields.map((field) => [field.name, shapeOf(field)]));
}
