import { type Diagnostic, topOf } from "@ambience/lidl-lang";

/** An error about a whole file. */
export function problemIn(file: string, code: string, message: string, hint?: string): Diagnostic {
  return { ...topOf(file), severity: "error", code, message, ...(hint && { hint }) };
}
