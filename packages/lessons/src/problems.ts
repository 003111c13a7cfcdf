import type { Diagnostic } from "@ambience/lidl-lang";

const top = { line: 1, column: 1 };

/** An error about a whole file. */
export function problemIn(file: string, code: string, message: string, hint?: string): Diagnostic {
  return { file, start: top, end: top, severity: "error", code, message, ...(hint && { hint }) };
}
