import { type Location, memoize } from "@ambience/lidl-lang";

/** Texts, by path. */
export type Sources = ReadonlyMap<string, string>;

export const linesOf = memoize(
  (sources: Sources): ReadonlyMap<string, string[]> =>
    new Map([...sources].map(([file, text]) => [file, text.split("\n")])),
);

export const withoutComment = (line: string) => line.replace(/\/\/.*/, "");

/** The first match outside a line comment. A line may be a megabyte, so a pattern must be linear. */
export function findInSources(sources: Sources, pattern: RegExp): Location | undefined {
  for (const [file, lines] of linesOf(sources)) {
    for (const [index, line] of lines.entries()) {
      const match = pattern.exec(withoutComment(line));
      if (match) return span(file, index + 1, match.index + 1, match[0].length);
    }
  }
  return undefined;
}

export function span(file: string, line: number, column: number, length: number): Location {
  return { file, start: { line, column }, end: { line, column: column + length } };
}
