import type { Span } from "../../yaml/tree.ts";

/** Replaces a span of the text. */
export interface Splice extends Span {
  text: string;
}

export const insertion = (at: number, text: string): Splice => ({ start: at, end: at, text });
export const deletion = (start: number, end: number): Splice => ({ start, end, text: "" });

export function lineBreakOf(text: string): string {
  return /\r\n?|\n/.exec(text)?.[0] ?? "\n";
}

/** Finds lines and punctuation in a text that ends with a line break. */
export class Source {
  readonly text: string;
  readonly lineBreak: string;

  constructor(text: string) {
    this.text = text;
    this.lineBreak = lineBreakOf(text);
  }

  /** Where a match of the sticky `pattern` at `offset` ends. */
  after(offset: number, pattern: RegExp): number | undefined {
    pattern.lastIndex = offset;
    return pattern.test(this.text) ? pattern.lastIndex : undefined;
  }

  /** Goes back over any of `characters`. */
  before(offset: number, characters: string): number {
    let start = offset;
    while (start > 0 && characters.includes(this.text.charAt(start - 1))) start -= 1;
    return start;
  }

  /** Where the last thing written before `offset` ends. */
  trimmed(offset: number): number {
    return this.before(offset, " \t\r\n");
  }

  lineStart(offset: number): number {
    let start = offset;
    while (start > 0 && !"\r\n".includes(this.text.charAt(start - 1))) start -= 1;
    return start;
  }

  nextLine(offset: number): number {
    return this.after(offset, /[^\r\n]*(\r\n?|\n)/y) ?? this.text.length;
  }

  column(offset: number): number {
    return offset - this.lineStart(offset);
  }

  startsLine(offset: number): boolean {
    const start = this.before(offset, " \t");
    return start === 0 || "\r\n".includes(this.text.charAt(start - 1));
  }

  /** Whether only a comma and a comment follow on the line. */
  endsLine(offset: number): boolean {
    return this.after(offset, /[ \t]*(,[ \t]*)?[#\r\n]/y) !== undefined;
  }

  /** The start of the blank line just above the line of `offset`, if there is one. */
  blankLineAbove(offset: number): number | undefined {
    const start = this.lineStart(offset);
    const above = this.nextLine(this.trimmed(start));
    return above < start && this.nextLine(above) === start ? above : undefined;
  }

  lines(lines: string[], column: number): string {
    return lines.map((line) => (line && " ".repeat(column) + line) + this.lineBreak).join("");
  }

  /** Where splices overlap, only the first is made. */
  spliced(splices: Splice[]): string {
    let result = "";
    let done = 0;
    for (const { start, end, text } of splices.toSorted((a, b) => a.start - b.start)) {
      if (start < done) continue;
      result += this.text.slice(done, start) + text;
      done = end;
    }
    return result + this.text.slice(done);
  }
}
