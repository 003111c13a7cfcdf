/** Lines and columns count from 1; columns are UTF-16 code units, as in an editor. */
export interface Position {
  line: number;
  column: number;
}

/** `file` is relative to the project and uses `/`. `end` is exclusive. */
export interface Location {
  file: string;
  start: Position;
  end: Position;
}

export interface Diagnostic extends Location {
  severity: "error" | "warning";
  /** Stable and kebab-case, such as `unknown-type`. */
  code: string;
  message: string;
  hint?: string;
}

/** Where a problem with a whole file is reported. */
export function topOf(file: string): Location {
  return { file, start: { line: 1, column: 1 }, end: { line: 1, column: 1 } };
}

export function formatDiagnostic({ file, start, severity, message, hint }: Diagnostic): string {
  const line = `${file}:${start.line}:${start.column}: ${severity}: ${message}`;
  return withoutControls(hint === undefined ? line : `${line}\n  hint: ${hint}`);
}

/** A message may quote a stranger's file, which must not steer the terminal that shows it. */
function withoutControls(text: string): string {
  return text.replace(/(?![\n\t])\p{Cc}/gu, (code) => `\\u{${code.charCodeAt(0).toString(16)}}`);
}

export const isError = ({ severity }: Diagnostic) => severity === "error";

export function hasErrors(diagnostics: readonly Diagnostic[]): boolean {
  return diagnostics.some(isError);
}
