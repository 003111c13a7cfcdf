import type { Diagnostic, Location } from "./diagnostic.ts";
import { limits } from "./limits.ts";

/** Collects diagnostics. A mistake in a generic is met once for each instance, but reported once. */
export class Problems {
  readonly #found = new Map<string, Diagnostic>();
  readonly #errorCounts = new Map<string, number>();

  /** Gives `undefined`, so that a failing function can return the call. */
  add(at: Location, code: string, message: string, hint: string): undefined {
    if (this.isFull(at.file)) return;
    if (!this.#record({ ...at, severity: "error", code, message, hint })) return;
    this.#errorCounts.set(at.file, (this.#errorCounts.get(at.file) ?? 0) + 1);
    if (!this.isFull(at.file)) return;
    const notice = `only ${limits.errorsPerFile} errors of a file are reported`;
    this.warn(at, "too-many-errors", notice, "mend these, and check again");
  }

  /** Warnings do not count towards the limit, so they never crowd out an error. */
  warn(at: Location, code: string, message: string, hint: string): void {
    this.#record({ ...at, severity: "warning", code, message, hint });
  }

  isFull(file: string): boolean {
    return (this.#errorCounts.get(file) ?? 0) >= limits.errorsPerFile;
  }

  /** By file, then by position. */
  list(): Diagnostic[] {
    return [...this.#found.values()].sort((a, b) => {
      if (a.file !== b.file) return a.file < b.file ? -1 : 1;
      return a.start.line - b.start.line || a.start.column - b.start.column;
    });
  }

  /** Tells whether it is new. */
  #record(diagnostic: Diagnostic): boolean {
    const { file, start, code } = diagnostic;
    const key = `${file}:${start.line}:${start.column}:${code}`;
    if (this.#found.has(key)) return false;
    this.#found.set(key, diagnostic);
    return true;
  }
}
