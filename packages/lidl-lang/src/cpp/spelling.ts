// How C++ refers to a lidl type.

import type { EnumType, RecordType, ScalarName, Type } from "../types.ts";
import { escapeName, globalNames } from "./identifiers.ts";

export type NamedType = EnumType | RecordType;

/** Generated code relies on these meaning what it expects, in any namespace. */
const scopeNames = new Set(["std", "implicit", "one_of", "alternative", "alternatives"]);

/** `a::S::call_union` goes in `a::implicit::S`, which leaves the name `a::S` free for a class. */
export function declaredName({ name, impliedBy }: NamedType): { namespace: string; name: string } {
  const path = (impliedBy ?? name.replace(/<.*/, ""))
    .split("::")
    .map((segment, index) =>
      escapeName(segment, scopeNames, index === 0 ? globalNames : scopeNames),
    );
  const last = path.pop() ?? "";
  if (impliedBy === undefined) return { namespace: path.join("::"), name: last };
  const member = name.slice(`${impliedBy}::`.length).replaceAll("::", "_");
  return { namespace: [...path, "implicit", last].join("::"), name: member };
}

/** Such as `<std::uint8_t>`, or nothing if the type is not an instance of a generic. */
export function templateArguments(type: NamedType): string {
  if (type.kind === "enum" || type.arguments === undefined) return "";
  const tag = (target: string) => `::ae::wire::ptr_to<${target}>`;
  return `<${type.arguments.map((argument) => spell(argument, tag)).join(", ")}>`;
}

export function cppScalar(name: ScalarName): string {
  if (name === "bool") return "bool";
  if (name === "f32") return "float";
  if (name === "f64") return "double";
  return `std::${name.startsWith("u") ? "uint" : "int"}${name.slice(1)}_t`;
}

function spell(type: Type, pointer: (target: string) => string): string {
  switch (type.kind) {
    case "scalar":
      return cppScalar(type.name);
    case "string":
      return "std::string";
    case "void":
      return "void";
    case "optional":
      return `std::optional<${spell(type.value, pointer)}>`;
    case "vector":
      return `std::vector<${spell(type.element, pointer)}>`;
    case "array":
      return `std::array<${spell(type.element, pointer)}, ${type.length}>`;
    case "ptr":
      return pointer(spell(type.target, pointer));
    default: {
      const { namespace, name } = declaredName(type);
      return `::${namespace}::${name}${templateArguments(type)}`;
    }
  }
}

/** The descriptor's `owned`, such as `std::vector<::greenhouse::reading>`. */
export function cppOwnedType(type: Type): string {
  return spell(type, (target) => target);
}

/** The descriptor's `argument`: what a procedure takes. */
export function cppArgumentType(type: Type): string {
  switch (type.kind) {
    case "scalar":
    case "enum":
      return cppOwnedType(type);
    case "string":
      return "std::string_view";
    case "vector":
      return `std::span<const ${cppOwnedType(type.element)}>`;
    case "ptr":
      return cppArgumentType(type.target);
    default:
      return `const ${cppOwnedType(type)}&`;
  }
}

/** The type's descriptor in kernel/wire, such as `::ae::wire::vector<::ae::wire::f32>`. */
export function cppDescriptor(type: Type): string {
  return descriptorIn("::ae::wire::", type);
}

export function descriptorIn(scope: string, type: Type): string {
  switch (type.kind) {
    case "scalar":
      return scope + (type.name === "bool" ? "boolean" : type.name);
    case "string":
      return `${scope}string`;
    case "void":
      return `${scope}nothing`;
    case "optional":
      return `${scope}optional<${descriptorIn(scope, type.value)}>`;
    case "vector":
      return `${scope}vector<${descriptorIn(scope, type.element)}>`;
    case "array":
      return `${scope}array<${descriptorIn(scope, type.element)}, ${type.length}>`;
    case "ptr":
      return `${scope}ptr<${descriptorIn(scope, type.target)}>`;
    default:
      return `${scope}named<${cppOwnedType(type)}>`;
  }
}
