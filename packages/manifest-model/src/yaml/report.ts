import { type Diagnostic, type Location, nearest, type Position } from "@ambience/lidl-lang";
import { slipHint } from "./slips.ts";
import type { Scalar, Span } from "./tree.ts";

const maxProblems = 100;

/** Users' text for a message: short, on one line, and with what cannot be seen spelled out. */
export function quote(text: string): string {
  const short = text.length > 140 ? `${text.slice(0, 140)}...` : text;
  const spell = (hidden: string) => `\\u{${hidden.codePointAt(0)?.toString(16)}}`;
  return `'${short.replace(/(?! )[\p{C}\p{Z}]/gu, spell)}'`;
}

/** The nearest candidate, or else the choices if they are few. */
export function suggest(name: string, candidates: readonly string[]): string | undefined {
  const folded = name.normalize("NFKC").trim().toLowerCase();
  const near =
    candidates.find((each) => each.toLowerCase() === folded) ?? nearest(name, candidates);
  if (near !== undefined) return `did you mean '${near}'?`;
  if (candidates.length === 0 || candidates.length > 12) return undefined;
  return `choose from: ${candidates.join(", ")}`;
}

/** Collects the problems of one file. */
export class Report {
  readonly file: string;
  #diagnostics = new Map<string, Diagnostic>();
  #errors = 0;
  #warnings = 0;
  #lineStarts: number[];

  constructor(file: string, text: string) {
    this.file = file;
    const breaks = Array.from(text.matchAll(/\r\n?|\n/g), (end) => end.index + end[0].length);
    this.#lineStarts = [text.startsWith("\uFEFF") ? 1 : 0, ...breaks];
  }

  get failed(): boolean {
    return this.#errors > 0;
  }

  /** Further errors are dropped, so their hints are not worth working out. */
  get full(): boolean {
    return this.#errors > maxProblems;
  }

  get diagnostics(): Diagnostic[] {
    return [...this.#diagnostics.values()].sort(
      (a, b) => a.start.line - b.start.line || a.start.column - b.start.column,
    );
  }

  locate({ start, end }: Span): Location {
    return { file: this.file, start: this.#position(start), end: this.#position(end) };
  }

  error(at: Span, code: string, message: string, hint?: string): undefined {
    if (this.full) return;
    this.#errors += 1;
    if (!this.full) this.#add(at, { severity: "error", code, message }, hint);
    else {
      const message = `too many errors; only ${maxProblems} are shown`;
      this.#add(at, { severity: "error", code: "too-many-errors", message });
    }
  }

  warning(at: Span, code: string, message: string, hint?: string): void {
    if (++this.#warnings > maxProblems) return;
    this.#add(at, { severity: "warning", code, message }, hint);
  }

  /** `otherwise` is the hint for when there is nothing to suggest. */
  unknown(name: Scalar, what: string, candidates: Iterable<string>, otherwise?: string): undefined {
    if (this.full) return;
    const code = `unknown-${what.replaceAll(" ", "-")}`;
    const near = suggest(name.text, [...candidates]);
    const hint = near?.endsWith("?") ? near : (slipHint(name.text) ?? near ?? otherwise);
    this.error(name, code, `unknown ${what} ${quote(name.text)}`, hint);
  }

  #add(at: Span, problem: Omit<Diagnostic, keyof Location>, hint?: string): void {
    // A fault under an anchor is met again at each of its aliases.
    this.#diagnostics.set(`${at.start} ${problem.message}`, {
      ...this.locate(at),
      ...problem,
      ...(hint !== undefined && { hint }),
    });
  }

  #position(offset: number): Position {
    let low = 0;
    let high = this.#lineStarts.length - 1;
    while (low < high) {
      const middle = Math.ceil((low + high) / 2);
      if ((this.#lineStarts[middle] ?? 0) <= offset) low = middle;
      else high = middle - 1;
    }
    return { line: low + 1, column: Math.max(offset - (this.#lineStarts[low] ?? 0), 0) + 1 };
  }
}
