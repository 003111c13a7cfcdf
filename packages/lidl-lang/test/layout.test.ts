// The compiler as the judge of layouts. Each type is written as the plain C that
// docs/reference/lidl.md describes, so unions and pointers are judged too.

import { targets } from "@ambience/toolchain";
import fc from "fast-check";
import { expect, test } from "vitest";
import { cppOwnedType, layoutOf, type Type } from "../src/index.ts";
import { partsOf } from "../src/parts.ts";
import { schemaTexts, seed } from "./support/arbitraries.ts";
import { compileFor, cppFolder } from "./support/cpp.ts";
import { proceduresOf, zooText } from "./support/schemas.ts";

const { writeSource } = await cppFolder();

const lines: string[] = [];
const names = new Map<Type, string>();

function isReference(type: Type): boolean {
  if (["string", "vector", "ptr"].includes(type.kind)) return true;
  return membersOf(type).some(isReference);
}

const membersOf = (type: Type) =>
  "fields" in type ? type.fields.map((field) => field.type) : partsOf(type);

/** The C type of a field, a variant or an element. */
function slot(type: Type): string {
  const name = names.get(type) ?? define(type);
  return isReference(type) ? "std::uint32_t" : name;
}

function inC(type: Type, members: string[]): string {
  const body = members.map((member, index) => `${member} m${index};`).join(" ");
  switch (type.kind) {
    case "scalar":
      return cppOwnedType(type);
    case "enum":
      return cppOwnedType({ kind: "scalar", name: type.base });
    case "array":
      return `${members[0]}[${type.length}]`;
    case "struct":
      return `struct { ${body} }`;
    case "union":
    case "optional":
      return `struct { std::int8_t tag; ${body && `union { ${body} };`} }`;
    default:
      return "std::uint32_t";
  }
}

function define(type: Type): string {
  const members = membersOf(type).map(slot);
  const name = `t${names.size}`;
  const { size, align, offsets } = layoutOf(type);
  const hasOffsets = "fields" in type || type.kind === "optional";
  const facts = [
    `sizeof(${name}) == ${size}`,
    `alignof(${name}) == ${align}`,
    ...(hasOffsets ? members : []).map((_, at) => `offsetof(${name}, m${at}) == ${offsets[at]}`),
  ];
  lines.push(`using ${name} = ${inC(type, members)};`, `static_assert(${facts.join(" && ")});`);
  names.set(type, name);
  return name;
}

for (const text of [zooText, ...fc.sample(schemaTexts("made"), { seed, numRuns: 200 })]) {
  for (const { parameters } of proceduresOf(text)) {
    define({ kind: "struct", name: "message", fields: parameters });
  }
}

test.each(targets)("200 generated schemas have the compiler's layouts on %s", async (target) => {
  expect(new Set([...names.keys()].map(({ kind }) => kind)).size).toBe(9);
  const source = await writeSource(target, lines.join("\n"));
  await expect(compileFor(target, source, ["-fsyntax-only"])).resolves.toBe("");
});
