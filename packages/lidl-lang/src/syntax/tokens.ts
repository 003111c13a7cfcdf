import moo from "moo";
import type { Word } from "./tree.ts";

export interface Token extends Word {
  /** `name`, `number`, `path` or `stray`. For a keyword or punctuation, its own text. */
  kind: string;
}

export const declarationKeywords = ["struct", "union", "enum", "service"];
export const keywords = ["namespace", "import", ...declarationKeywords];
/** No rule uses the last three, but they cannot be names. */
export const reservedWords = [...keywords, "true", "false", "static_assert"];

const lexer = moo.compile({
  skipped: { match: /\s+|\/\/[^\n]*|\/\*[\s\S]*?\*\//, lineBreaks: true },
  unclosedComment: { match: /\/\*[\s\S]*/, lineBreaks: true },
  name: { match: /[A-Za-z]\w*/, type: moo.keywords({ literal: reservedWords }) },
  number: /\d+(?![\w.])/,
  path: /"[^"\n]*"/,
  literal: /::|->|[:;,={}()<>]/,
  // Any other text is a token too, so that the parser can say what it expected there.
  stray: /-?\d[\w.]*|[\w\u0080-\uffff]+|\S/,
});

export function tokenize(file: string, source: string): Token[] {
  const tokens: Token[] = [];
  lexer.reset(source.replace(/^\uFEFF/, "").replace(/\r\n?/g, "\n"));
  for (const { type = "stray", text: matched, line, col: column } of lexer) {
    if (type === "skipped") continue;
    const text = type === "unclosedComment" ? "/*" : matched;
    const at = { file, start: { line, column }, end: { line, column: column + text.length } };
    tokens.push({ kind: type === "literal" || type === "unclosedComment" ? text : type, text, at });
  }
  return tokens;
}
