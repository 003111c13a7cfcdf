// What to tell the user about a syntax error.

import type { Location } from "../diagnostic.ts";
import { abbreviate, didYouMean, nearest } from "../names.ts";
import type { Problems } from "../problems.ts";
import type { Mismatch } from "./grammar.ts";
import { keywords, reservedWords, type Token } from "./tokens.ts";

/** `fallback` is the place to blame if `input` is empty. */
export function reportMismatch(
  { expected, index }: Mismatch,
  input: Token[],
  fallback: Location,
  problems: Problems,
): undefined {
  const [previous, found] = [input[index - 1], input[index]];
  const report = (at: Location, message: string, hint?: string) =>
    problems.add(at, "syntax", message, hint);
  if (found?.kind === "/*") return report(found.at, "this comment has no closing `*/`");
  // Something left off the end of a line is missed there, rather than on the next.
  const isLeftOff = expected.startsWith("`") && found?.at.start.line !== previous?.at.start.line;
  if (previous !== undefined && (found === undefined || (isLeftOff && found.kind !== "stray"))) {
    const message = `expected ${expected} after \`${abbreviate(previous.text)}\``;
    return report(previous.at, message, hintForMissing(expected));
  }
  if (found === undefined) return report(fallback, `expected ${expected}`);
  const message = `expected ${expected}, but found \`${abbreviate(found.text)}\``;
  return report(found.at, message, hintFor(found, expected, previous === undefined));
}

function hintForMissing(expected: string): string | undefined {
  return expected === "`->`" ? "every procedure has a result, such as `-> bool`" : undefined;
}

function hintFor({ kind, text }: Token, expected: string, startsItem: boolean): string | undefined {
  if (kind === "stray") return hintForStray(text);
  if (reservedWords.includes(kind)) return `\`${text}\` is reserved, so it cannot be a name`;
  if (kind === ";" && startsItem) return "no `;` follows a `}`";
  if (kind === "<" && expected === "`{`") return "type parameters come first: `struct<T> Box`";
  if (kind === "name" && startsItem) return didYouMean(nearest(text, keywords));
  if (kind === "name" && expected === "`:`") return "the name comes first, as in `celsius: f32`";
  return hintForMissing(expected);
}

function hintForStray(text: string): string | undefined {
  if (text === "#") return "a comment starts with `//`";
  if (text === '"') return "a quoted path ends on the line where it starts";
  if (/^['‘’“”]/.test(text)) return 'a path goes in straight double quotes: "./units"';
  if (text === "[") return "a sequence is `vector<T>` or `array<T, N>`; there are no attributes";
  if (/^-?\d/.test(text)) return "a number is decimal digits only";
  if (/^[_\p{L}]/u.test(text)) return "a name is an ASCII letter, then letters, digits or `_`";
  if (/^[!-~]/.test(text)) return undefined;
  // It may be invisible, or look like ASCII.
  const code = (text.codePointAt(0) ?? 0).toString(16).toUpperCase().padStart(4, "0");
  return `the character U+${code} is allowed only in a comment`;
}
