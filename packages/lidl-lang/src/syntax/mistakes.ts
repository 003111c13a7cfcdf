// What to tell the user about a syntax error.

import type { Location } from "../diagnostic.ts";
import { abbreviate, didYouMean, nearest } from "../names.ts";
import type { Problems } from "../problems.ts";
import type { Mismatch } from "./input.ts";
import { keywords, reservedWords, type Token } from "./tokens.ts";

/** `fallback` is the place to blame if `input` is empty. */
export function reportMismatch(
  { expected, index }: Mismatch,
  input: Token[],
  fallback: Location,
  problems: Problems,
): undefined {
  const [previous, found] = [input[index - 1], input[index]];
  const report = (at: Location, message: string, hint = hintForMissing(expected)) =>
    problems.add(at, "syntax", message, hint);
  if (found?.kind === "/*") {
    return report(found.at, "this comment has no closing `*/`", "end it with `*/`, or use `//`");
  }
  // Something left off the end of a line is missed there, rather than on the next.
  const isOnNextLine = found?.at.start.line !== previous?.at.start.line;
  const isLeftOff = isOnNextLine && (expected.startsWith("`") || expected === "a type");
  if (previous !== undefined && (found === undefined || (isLeftOff && found.kind !== "stray"))) {
    return report(previous.at, `expected ${expected} after \`${abbreviate(previous.text)}\``);
  }
  if (found === undefined) return report(fallback, `expected ${expected}`);
  const message = `expected ${expected}, but found \`${abbreviate(found.text)}\``;
  return report(found.at, message, hintFor(found, expected, previous));
}

const forms: Record<string, string> = {
  "a name": "a name is an ASCII letter, then letters, digits or `_`",
  "a type": "write a type, such as `u8`, `string` or `vector<f32>`",
  "a number": "a member's value is a whole number, as in `open = 1`",
  "a quoted path": 'write it as in `import "./units";`',
  "`:`": "a name and its type have a colon between them, as in `celsius: f32`",
  "`(`": "a procedure is written as in `read(channel: u8) -> f32;`",
  "`{`": "a declaration is written as in `struct Dose { litres: f32; }`",
  "`;`": "end the line with `;`",
  "`;` or `}`": "fields, variants and procedures each end with `;`",
  "`,` or `}`": "an enum's members have `,` between them",
  "`,` or `)`": "parameters have `,` between them, and `)` after the last",
  "`,` or `>`": "arguments have `,` between them, and `>` after the last",
  "`}`": "close the declaration with `}`; declarations do not nest",
  "`)`": "close the parameters with `)`",
  "nothing more": "remove it",
};

function hintForMissing(expected: string): string {
  return forms[expected] ?? "a file holds a namespace, imports and declarations, in that order";
}

function hintFor({ kind, text }: Token, expected: string, previous?: Token): string | undefined {
  if (kind === "stray") return hintForStray(text);
  if (reservedWords.includes(kind)) return `\`${text}\` is reserved, so it cannot be a name`;
  if (previous === undefined) {
    if (kind === ";") return "no `;` follows a `}`";
    return kind === "name" ? didYouMean(nearest(text, keywords)) : undefined;
  }
  if (kind === "<" && expected === "`{`") return "type parameters come first: `struct<T> Box`";
  if (text === "extends") return "a base follows a colon: `service Pump : Meter`";
  if (kind === "name" && expected === "`:`") return "the name comes first, as in `celsius: f32`";
  if (kind === "::" && expected === "a type") return "a path does not start with `::`";
  if (previous.kind === ")") return "a result follows `->`, as in `read() -> f32;`";
  return kind === "=" && expected !== "`:`" ? "there are no default values or aliases" : undefined;
}

function hintForStray(text: string): string | undefined {
  if (text === "#") return "a comment starts with `//`";
  if (text === "?") return "a value that may be missing is an `optional<T>`";
  if (text === ".") return "the parts of a path have `::` between them";
  if (text === '"') return "a quoted path ends on the line where it starts";
  if (/^['‘’“”]/.test(text)) return 'a path goes in straight double quotes: "./units"';
  if (text === "[" || text === "@") {
    return "a sequence is `vector<T>` or `array<T, N>`; there are no attributes";
  }
  if (/^-?\d/.test(text)) return "a number is whole, as in `16`, `-1` or `0x10`";
  if (/^[_\p{L}-]/u.test(text)) return forms["a name"];
  if (/^[!-~]/.test(text)) return undefined;
  // It may be invisible, or look like ASCII.
  const code = (text.codePointAt(0) ?? 0).toString(16).toUpperCase().padStart(4, "0");
  return `the character U+${code} is allowed only in a comment`;
}
