import moo from "moo";
import { limits } from "../limits.ts";
import type { Word } from "./tree.ts";

export interface Token extends Word {
  /** `name`, `number`, `path`, `comment` or `stray`. For a keyword or punctuation, its own text. */
  kind: string;
  /** What the doc comments before it say. */
  doc?: string;
  /** What one after it says, at the end of its line. */
  docAfter?: string;
}

export const declarationKeywords = ["struct", "union", "enum", "service"];
export const keywords = ["namespace", "import", ...declarationKeywords];
/** No rule uses the last three, but they cannot be names. */
export const reservedWords = [...keywords, "true", "false", "static_assert"];

const lexer = moo.compile({
  space: { match: /\s+/, lineBreaks: true },
  comment: { match: /\/\/[^\n]*|\/\*[\s\S]*?\*\//, lineBreaks: true },
  unclosedComment: { match: /\/\*[\s\S]*/, lineBreaks: true },
  name: { match: /[A-Za-z]\w*/, type: moo.keywords({ literal: reservedWords }) },
  number: /-?\d+(?![\w.])|0[xX][\dA-Fa-f]+(?![\w.])/,
  path: /"[^"\n]*"/,
  literal: /::|->|[:;,={}()<>]/,
  // Any other text is a token too, so that the parser can say what it expected there.
  stray: /-?\d[\w.]*|[\w\u0080-\uffff]+|\S/,
});

/** Without a byte-order mark, and with `\n` for every line end. Positions are those of this text. */
export function normalizeText(source: string): string {
  return source.replace(/^\uFEFF/, "").replace(/\r\n?/g, "\n");
}

/** Every token, comments included. */
export function scan(file: string, source: string): Token[] {
  const tokens: Token[] = [];
  lexer.reset(normalizeText(source));
  for (const { type = "stray", text: matched, line, col: column } of lexer) {
    if (type === "space") continue;
    const text = type === "unclosedComment" ? "/*" : matched;
    const lines = text.split("\n");
    const lastColumn = (lines.length > 1 ? 1 : column) + (lines.at(-1)?.length ?? 0);
    const end = { line: line + lines.length - 1, column: lastColumn };
    const kind = type === "literal" || type === "unclosedComment" ? text : type;
    tokens.push({ kind, text, at: { file, start: { line, column }, end } });
  }
  return tokens;
}

/** The tokens that the grammar reads. Of comments, only `doc` and `docAfter` are left. */
export function tokenize(file: string, source: string): Token[] {
  const tokens: Token[] = [];
  let docs: Token[] = [];
  const attachDocs = (next?: Token) => {
    const previous = tokens.at(-1);
    const line = docs[0]?.at.start.line;
    if (previous && previous.at.end.line === line && next?.at.start.line !== docs[0]?.at.end.line) {
      previous.docAfter = docText(docs.splice(0, 1));
    }
    if (next && docs.length > 0) next.doc = docText(docs);
    docs = [];
  };
  for (const token of scan(file, source)) {
    if (token.kind !== "comment") {
      attachDocs(token);
      tokens.push(token);
    } else if (/^(\/\/\/(?!\/)|\/\*\*(?![*/]))/.test(token.text)) {
      docs.push(token);
    }
  }
  attachDocs();
  return tokens;
}

/** The words alone: without the comments' marks, or the stars down the side of a block. */
function docText(comments: Token[]): string {
  const lines = comments.flatMap(({ text }) =>
    text.startsWith("///")
      ? [text.replace(/^\/\/\/<?\s?/, "")]
      : text
          .slice(3, -2)
          .split("\n")
          .map((line) => line.replace(/^\s*(\*(\s|$))?/, "")),
  );
  return lines
    .map((line) => line.replaceAll("\u00a0", " ").trimEnd())
    .join("\n")
    .trim()
    .slice(0, limits.docLength);
}
