// A type's bytes, as Markdown.

import { layoutOf, slotOf, wordSize } from "../layout.ts";
import { abbreviate, typeName } from "../names.ts";
import type { Field, Type } from "../types.ts";

const maxRows = 64;

export const bytes = (count: number) => `${count} ${count === 1 ? "byte" : "bytes"}`;
const code = (text: string) => `\`${abbreviate(text)}\``;

export function describeSize(type: Type): string {
  const { size, align, reference } = layoutOf(type);
  if (type.kind === "string" || type.kind === "vector") {
    const contents =
      type.kind === "string" ? "the text" : `${bytes(slotOf(type.element).size)} each`;
    return `A count of ${bytes(wordSize)}, then ${contents}; alignment ${align}`;
  }
  return `Size ${bytes(size)}, alignment ${align}${reference ? ", plus what it points at" : ""}`;
}

/** Its size and, if it has parts, a table of them. */
export function describeLayout(type: Type): string {
  if (type.kind === "enum") {
    const rows = type.members.map(({ name, value }) => [value, code(name)]);
    return describeSize(type) + table(["Value", "Member"], rows);
  }
  return describeSize(type) + table(["Offset", "Size", "Member", "Type"], rowsOf(type));
}

function membersOf(type: Type): Field[] {
  if (type.kind === "optional") return [{ name: "value", type: type.value }];
  return "fields" in type ? type.fields : [];
}

function rowsOf(type: Type): (string | number)[][] {
  const { size, offsets } = layoutOf(type);
  const rows: (string | number)[][] = [];
  const members = membersOf(type);
  if (members.length === 0) return rows;
  let end = 0;
  const add = (offset: number, length: number, ...cells: string[]) => {
    if (offset > end) rows.push([end, offset - end, "*padding*", ""]);
    if (length > 0) rows.push([offset, length, ...cells]);
    end = Math.max(end, offset + length);
  };
  if (type.kind !== "struct") add(0, 1, "*tag*", "");
  for (const [index, member] of members.entries()) {
    const slot = slotOf(member.type);
    const held = `${slot.reference ? "pointer to " : ""}${code(typeName(member.type))}`;
    add(offsets[index] ?? 0, slot.size, code(member.name), held);
  }
  add(size, 0);
  return rows;
}

/** Its columns line up, for editors that show Markdown as it is written. */
function table(headings: string[], rows: (string | number)[][]): string {
  if (rows.length === 0) return "";
  const shown = rows.slice(0, maxRows);
  const columns = headings.map((heading, index) => {
    const cells = shown.map((row) => String(row[index]));
    const width = Math.max(heading.length, ...cells.map((cell) => cell.length));
    return /Member|Type/.test(heading)
      ? [heading, ":".padEnd(width, "-"), ...cells].map((cell) => cell.padEnd(width))
      : [heading, ":".padStart(width, "-"), ...cells].map((cell) => cell.padStart(width));
  });
  const lines = (columns[0] ?? []).map((_, row) => `| ${columns.map((c) => c[row]).join(" | ")} |`);
  const rest = rows.length > maxRows ? `\n\nand ${rows.length - maxRows} more rows` : "";
  return `\n\n${lines.join("\n")}${rest}`;
}
