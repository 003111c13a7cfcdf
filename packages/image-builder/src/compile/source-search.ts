import type { Location } from "@ambience/lidl-lang";

/** The first match outside a line comment. */
export function findInSources(
  sources: ReadonlyMap<string, string>,
  pattern: RegExp,
): Location | undefined {
  for (const [file, text] of sources) {
    for (const [index, line] of text.split("\n").entries()) {
      const match = pattern.exec(line.replace(/\/\/.*/, ""));
      if (match) return span(file, index + 1, match.index + 1, match[0].length);
    }
  }
  return undefined;
}

export function span(file: string, line: number, column: number, length: number): Location {
  return { file, start: { line, column }, end: { line, column: column + length } };
}
