import type { Diagnostic, Location } from "./diagnostic.ts";
import { limits } from "./limits.ts";

/** Collects errors. A mistake in a generic is met once for each instance, but reported once. */
export class Problems {
  readonly #byFile = new Map<string, Map<string, Diagnostic>>();

  /** Gives `undefined`, so that a failing function can return the call. */
  add(at: Location, code: string, message: string, hint?: string): undefined {
    if (this.isFull(at.file)) return;
    const found = this.#byFile.get(at.file) ?? new Map<string, Diagnostic>();
    this.#byFile.set(at.file, found);
    const key = `${at.start.line}:${at.start.column}:${code}`;
    if (found.has(key)) return;
    found.set(key, { ...at, severity: "error", code, message, ...(hint && { hint }) });
  }

  isFull(file: string): boolean {
    return (this.#byFile.get(file)?.size ?? 0) >= limits.errorsPerFile;
  }

  /** By file, then by position. */
  list(): Diagnostic[] {
    const byPosition = ({ start: a }: Location, { start: b }: Location) =>
      a.line - b.line || a.column - b.column;
    return [...this.#byFile.keys()]
      .sort()
      .flatMap((file) => [...(this.#byFile.get(file)?.values() ?? [])].sort(byPosition));
  }
}
