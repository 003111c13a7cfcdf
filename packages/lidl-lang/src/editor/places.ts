import type { Location, Position } from "../diagnostic.ts";

export interface Edit {
  at: Location;
  text: string;
}

export function comparePositions(a: Position, b: Position): number {
  return a.line - b.line || a.column - b.column;
}

/** A cursor at either end counts. */
export function touches({ start, end }: Location, position: Position): boolean {
  return comparePositions(start, position) <= 0 && comparePositions(position, end) <= 0;
}

export const before = (at: Location): Location => ({ ...at, end: at.start });
export const after = (at: Location): Location => ({ ...at, start: at.end });
export const spanning = (first: Location, { end }: Location): Location => ({ ...first, end });

export const describePlace = ({ file, start }: Location) => `${file}:${start.line}:${start.column}`;

/** Turns positions in `text` into offsets. A byte-order mark has no column. */
export function offsetsIn(text: string): (position: Position) => number {
  const breaks = Array.from(text.matchAll(/\r\n?|\n/g), (end) => end.index + end[0].length);
  const starts = [text.startsWith("\uFEFF") ? 1 : 0, ...breaks];
  return ({ line, column }) => (starts[line - 1] ?? text.length) + column - 1;
}

/** The edits are all of this text, and do not overlap. */
export function edited(text: string, edits: Edit[]): string {
  const offsetOf = offsetsIn(text);
  let result = "";
  let done = 0;
  for (const edit of edits.toSorted((a, b) => comparePositions(a.at.start, b.at.start))) {
    result += text.slice(done, offsetOf(edit.at.start)) + edit.text;
    done = offsetOf(edit.at.end);
  }
  return result + text.slice(done);
}
