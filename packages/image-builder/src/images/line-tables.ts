// Which of the project's lines each address of a group comes from.
// docs/internals/formats.md has the format.

import type { PlannedGroup, ProjectFiles } from "@ambience/manifest-model";
import { words } from "../formats/bytes.ts";
import { type DebugSections, stretchesOf } from "../formats/dwarf.ts";
import { Malformed } from "../formats/malformed.ts";
import type { ImageParts } from "./image-parts.ts";

const FORMAT = 1;
const MAGIC = "AELN";
/** On average. It bounds the work that forged tables can cause. */
const DEEPEST_INLINING = 256;

/**
 * A row holds up to the next one's address. One without a line is for code that is not the user's,
 * and line 0 is for code that the compiler made up or merged.
 */
type LineTable = ([address: number] | [address: number, file: number, line: number])[];

export interface GroupLines {
  files: string[];
  rows: LineTable;
}

/** `placed` gives the address that a crash report has for one of the link's. */
export function lineTableOf(
  sections: DebugSections,
  project: ProjectFiles,
  placed = (address: number) => address,
): GroupLines {
  const all = [...stretchesOf(sections)];
  const located = all.filter(({ file, line }) => line > 0 && project.has(file));
  const files = [...new Set(located.map(({ file }) => file))];
  const stretches = [...all.filter(({ line }) => line === 0), ...located];
  const addresses = new Set<number>();
  for (const { start, end } of stretches) addresses.add(start).add(end);
  const borders = [...addresses].sort((a, b) => a - b);
  const indexOf = new Map(borders.map((address, index) => [address, index]));
  const innermost = borders.map((): [] | [file: number, line: number] => []);
  let room = DEEPEST_INLINING * borders.length;
  for (const { start, end, file, line } of stretches) {
    room -= Math.max(0, Number(indexOf.get(end)) - Number(indexOf.get(start)));
    if (room < 0) throw new Malformed("its line tables overlap too much");
    innermost.fill(
      [line === 0 ? 0 : files.indexOf(file), line],
      indexOf.get(start),
      indexOf.get(end),
    );
  }
  const rows: LineTable = [];
  for (const [index, source] of innermost.entries()) {
    const before = innermost[index - 1];
    const isNew = !before || source[0] !== before[0] || source[1] !== before[1];
    if (isNew) rows.push([placed(borders[index] ?? 0), ...source]);
  }
  return { files, rows };
}

/** Of a group that is linked twice, the second time at higher addresses. */
export function joinLines(low: GroupLines, high: GroupLines): GroupLines {
  const files = [...new Set([...low.files, ...high.files])];
  const rows = high.rows.map((row): LineTable[number] =>
    row.length === 1 || row[2] === 0
      ? row
      : [row[0], files.indexOf(high.files[row[1]] ?? ""), row[2]],
  );
  return { files, rows: [...low.rows, ...rows] };
}

/** What ends an image's file. It is found from that end, whatever kind of file comes before. */
export function lineTrailer(
  identity: string,
  groups: { group: PlannedGroup; lines: GroupLines }[],
  parts?: ImageParts,
): Uint8Array {
  const byName = Object.fromEntries(groups.map(({ group, lines }) => [group.name, lines]));
  const json = Buffer.from(JSON.stringify({ identity, groups: byName, parts }));
  return Buffer.concat([json, words(json.length, FORMAT), Buffer.from(MAGIC)]);
}
