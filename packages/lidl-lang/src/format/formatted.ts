import type { Diagnostic } from "../diagnostic.ts";

/** The formatted text, or the errors that stand in the way. */
export type Formatted = { text: string } | { diagnostics: Diagnostic[] };

/** Gives normalised text the BOM of `original`, if it has one, and its first line's end. */
export function styledLike(original: string, plain: string): string {
  const bom = original.startsWith("\uFEFF") ? "\uFEFF" : "";
  return bom + plain.replaceAll("\n", /\r\n?|\n/.exec(original)?.[0] ?? "\n");
}
