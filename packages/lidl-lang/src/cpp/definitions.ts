import { defaultMember } from "../codec/values.ts";
import { alternativesOf, partsOf } from "../parts.ts";
import { integerRanges } from "../scalars.ts";
import type { EnumType, RecordType, Type } from "../types.ts";
import { cppComment } from "./comments.ts";
import { cppName, escapeName } from "./identifiers.ts";
import {
  cppOwnedType,
  cppScalar,
  declaredName,
  descriptorIn,
  type NamedType,
  templateArguments,
} from "./spelling.ts";

/**
 * Defines every named type that `types` reach, and its descriptor. The text goes at global scope,
 * after `#include "wire/wire.hpp"`.
 */
export function cppTypes(types: Type[]): string {
  const named = inDependencyOrder(types);
  const blocks: { namespace: string; parts: string[] }[] = [];
  const add = (namespace: string, part: string) => {
    if (blocks.at(-1)?.namespace !== namespace) blocks.push({ namespace, parts: [] });
    blocks.at(-1)?.parts.push(part);
  };
  const templates = new Set<string>();
  for (const type of named) {
    const { namespace, name } = declaredName(type);
    if (templateArguments(type) !== "" && !templates.has(`${namespace}::${name}`)) {
      templates.add(`${namespace}::${name}`);
      add(namespace, `template <class...>\nstruct ${name};`);
    }
    add(namespace, documented(type));
  }
  for (const type of named) add("ae::wire", defineDescriptor(type));
  return blocks
    .map(({ namespace, parts }) =>
      [`namespace ${namespace} {`, ...parts, `}  // namespace ${namespace}\n`].join("\n\n"),
    )
    .join("\n");
}

/** The same, as a text for each type that stands alone, given those before it. */
export function cppDefinitions(types: Type[]): string[] {
  return inDependencyOrder(types).map((type) => {
    const { namespace, name } = declaredName(type);
    const primary = templateArguments(type) === "" ? "" : `template <class...>\nstruct ${name};\n`;
    const descriptor = `namespace ae::wire {\n${defineDescriptor(type)}\n}\n`;
    return `namespace ${namespace} {\n${primary}${documented(type)}\n}\n${descriptor}`;
  });
}

function inDependencyOrder(types: Type[]): NamedType[] {
  const ordered = new Map<string, NamedType>();
  const visit = (type: Type): void => {
    const isNamed = type.kind === "enum" || "fields" in type;
    if (isNamed && ordered.has(type.name)) return;
    if (type.kind === "union") visit(alternativesFor(type));
    partsOf(type).forEach(visit);
    if (isNamed) ordered.set(type.name, type);
  };
  types.forEach(visit);
  // Implicit enums need nothing, and going first they do not split up the user's namespace.
  const rank = (type: NamedType) => (type.kind === "enum" && type.impliedBy ? 0 : 1);
  return [...ordered.values()].sort((a, b) => rank(a) - rank(b));
}

/** All instances of a generic union share one. */
function alternativesFor({ name, fields, impliedBy }: RecordType): EnumType {
  const variants = fields.map((field) => field.name);
  return alternativesOf(name.replace(/<.*/, ""), variants, impliedBy);
}

function documented(type: NamedType): string {
  return [...cppComment(type), define(type)].join("\n");
}

function define(type: NamedType): string {
  const { name } = declaredName(type);
  if (type.kind === "enum") {
    const members = type.members.flatMap((member) => [
      ...cppComment(member),
      `${cppName(member.name)} = ${cppInteger(member.value)},`,
    ]);
    return `enum class ${name} : ${cppScalar(type.base)} ${braces(members)};`;
  }
  const generic = type.arguments ? "template <>\n" : "";
  const rest = type.kind === "struct" ? structBody(type, name) : unionBody(type, name);
  return `${generic}struct ${name}${templateArguments(type)} ${rest};`;
}

function structBody({ fields }: RecordType, self: string): string {
  const members = fields.flatMap((field) => [
    ...cppComment(field),
    `${cppOwnedType(field.type)} ${cppName(field.name)}{${initializer(field.type)}};`,
  ]);
  // A field may have the struct's own name, and would hide it.
  const tag = fields.some(({ name }) => cppName(name) === self) ? "struct " : "";
  return braces([...members, `bool operator==(const ${tag}${self}&) const = default;`]);
}

/** Zero, unless that is not a value of the enum. */
function initializer(type: Type): string {
  if (type.kind === "ptr") return initializer(type.target);
  const member = type.kind === "enum" ? defaultMember(type) : undefined;
  return member && member.value !== "0" ? `${cppOwnedType(type)}::${cppName(member.name)}` : "";
}

/** `U::a(value)` makes a union, and `u.a()` points at that variant or is null. */
function unionBody(union: RecordType, self: string): string {
  const members = union.fields.flatMap((field, index) => {
    const [name, owned] = [variantName(field.name, self), cppOwnedType(field.type)];
    return [
      ...cppComment(field),
      `static ${self} ${name}(${owned} value) { return {one_of::make<${index}>(std::move(value))}; }`,
      `const auto* ${name}() const { return one_of::get<${index}>(); }`,
    ];
  });
  const parts = [alternativesFor(union), ...union.fields.map((field) => field.type)];
  return `: ::ae::wire::one_of${angles(parts.map(cppOwnedType))} ${braces(members)}`;
}

const unionMembers = new Set(["alternative", "alternatives"]);

/** A function cannot have its class's name. Longer names make way, so that two never become one. */
function variantName(variant: string, union: string): string {
  const name = escapeName(variant, unionMembers);
  return name.startsWith(union) && /^_*$/.test(name.slice(union.length)) ? `${name}_` : name;
}

function defineDescriptor(type: NamedType): string {
  const owned = cppOwnedType(type);
  const derive = (base: string, parts: string[]) =>
    `template <>\nstruct named<${owned}> : ${base}${angles([owned, ...parts])} {};`;
  if (type.kind === "enum") return derive("enumeration", valueRuns(type));
  if (type.kind === "union") {
    return derive(
      "tagged",
      type.fields.map((field) => descriptorIn("", field.type)),
    );
  }
  const fields = type.fields.map(
    (field) => `field<${descriptorIn("", field.type)}, &${owned}::${cppName(field.name)}>`,
  );
  return derive("structure", fields);
}

/** An enum's values, as few runs as possible. */
function valueRuns({ members }: EnumType): string[] {
  const values = new Set(members.map(({ value }) => BigInt(value)));
  return [...values]
    .filter((value) => !values.has(value - 1n))
    .map((first) => {
      let last = first;
      while (values.has(last + 1n)) last++;
      return `values<${cppInteger(first)}, ${cppInteger(last)}>`;
    });
}

/** A literal that is not negative is negated, and has a signed type unless it says otherwise. */
function cppInteger(value: string | bigint): string {
  const { min, max } = integerRanges.i64;
  if (BigInt(value) === min) return `${min + 1n} - 1`;
  return BigInt(value) > max ? `${value}U` : String(value);
}

function angles(parts: string[]): string {
  return `<\n    ${parts.join(",\n    ")}>`;
}

function braces(lines: string[]): string {
  return lines.length === 0 ? "{}" : `{\n${lines.map((line) => `  ${line}\n`).join("")}}`;
}
