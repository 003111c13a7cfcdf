import type { Location } from "../diagnostic.ts";
import { layoutOf } from "../layout.ts";
import { limits } from "../limits.ts";
import { memoize } from "../memoize.ts";
import { abbreviate, hashName, typeName } from "../names.ts";
import { partsOf } from "../parts.ts";
import type { Problems } from "../problems.ts";
import type { Field, Type } from "../types.ts";

interface Measure {
  depth: number;
  /** How many nodes it has as a tree, in which shared subtrees count each time. */
  parts: number;
  /** Of its largest value, leaving out the contents of strings and vectors. */
  bytes: number;
}

export const measure: (type: Type) => Measure = memoize((type: Type): Measure => {
  const own = { depth: 0, parts: 1, bytes: layoutOf(type).size };
  if (type.kind === "enum") own.parts += type.members.length;
  for (const part of partsOf(type).map(measure)) {
    own.depth = Math.max(own.depth, part.depth + 1);
    own.parts += part.parts;
  }
  const pointedAt = (member: Type) => (layoutOf(member).reference ? measure(member).bytes : 0);
  if (type.kind === "ptr") own.bytes += measure(type.target).bytes;
  if (type.kind === "optional") own.bytes += pointedAt(type.value);
  if (type.kind === "array") own.bytes += type.length * pointedAt(type.element);
  if (type.kind === "struct" || type.kind === "union") {
    const members = type.fields.map((field) => pointedAt(field.type));
    own.bytes += members.reduce((a, b) => (type.kind === "union" ? Math.max(a, b) : a + b), 0);
  }
  return own;
});

/** Gives the type back if it is within every limit. */
export function withinLimits<T extends Type>(type: T, at: Location, problems: Problems) {
  const { depth, parts, bytes } = measure(type);
  const refuse = (code: string, why: string) =>
    problems.add(at, code, `\`${abbreviate(typeName(type))}\` ${why}`, "split it, or simplify it");
  if (depth > limits.nesting) return refuse("too-deep", `nests more than ${limits.nesting} deep`);
  if (parts > limits.typeParts) {
    return refuse("type-too-large", `expands to more than ${limits.typeParts} parts`);
  }
  if (bytes > limits.typeBytes) {
    return refuse("type-too-large", `takes more than ${limits.typeBytes} bytes`);
  }
  if (type.kind === "union" && type.fields.length > limits.variants) {
    return refuse("too-many-variants", `has more than ${limits.variants} variants`);
  }
  if (typeName(type).length > limits.nameLength) {
    return refuse("name-too-long", `is a name of more than ${limits.nameLength} characters`);
  }
  return type;
}

/** Covers what both ends must agree on. A type's own name is not part of that. */
export function fingerprintOf(procedure: string, parameters: Field[], result: Type): number {
  return hashName(`${procedure}(${fieldShapes(parameters)})${shapeOf(result)}`);
}

const fieldShapes = (fields: Field[]) => fields.map(({ name, type }) => `${name}:${shapeOf(type)}`);

const shapeOf: (type: Type) => number = memoize((type: Type) => hashName(describeShape(type)));

function describeShape(type: Type): string {
  switch (type.kind) {
    case "scalar":
    case "string":
    case "void":
      return typeName(type);
    case "optional":
      return `optional<${shapeOf(type.value)}>`;
    case "vector":
      return `vector<${shapeOf(type.element)}>`;
    case "array":
      return `array<${shapeOf(type.element)},${type.length}>`;
    case "ptr":
      return `ptr<${shapeOf(type.target)}>`;
    case "enum":
      return `enum:${type.base}{${type.members.map(({ name, value }) => `${name}=${value}`)}}`;
    default:
      return `${type.kind}{${fieldShapes(type.fields)}}`;
  }
}
