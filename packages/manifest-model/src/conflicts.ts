import type { Span } from "./yaml/tree.ts";

export const conflict = {
  code: "conflict-marker",
  message: "the file has an unresolved git merge conflict",
  hint: "keep the lines that you want, and delete the <<<<<<<, ======= and >>>>>>> lines",
};

/**
 * Finds one in a comment or a string too, and one that an editor has indented. A row of `=` is not
 * enough, since it may underline a heading.
 */
export function findConflictMarker(text: string): Span | undefined {
  const marker = /^\uFEFF?[ \t]*(<{7}|>{7}(?= \w)|\|{7})( .*)?$|^>{7}$/m.exec(text);
  return marker ? { start: marker.index, end: marker.index + marker[0].length } : undefined;
}
