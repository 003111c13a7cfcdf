import { createToken, type IToken, Lexer, type TokenType } from "chevrotain";
import type { Location } from "../diagnostic.ts";
import type { Word } from "./tree.ts";

const identifier = createToken({ name: "identifier", label: "a name", pattern: /[A-Za-z]\w*/ });

function literal(text: string, options: { longer_alt?: TokenType } = {}): TokenType {
  const label = `\`${text}\``;
  return createToken({ name: label, label, pattern: text, ...options });
}

const keyword = (text: string) => literal(text, { longer_alt: identifier });

export const keywords = {
  namespace: keyword("namespace"),
  import: keyword("import"),
  struct: keyword("struct"),
  union: keyword("union"),
  enum: keyword("enum"),
  service: keyword("service"),
};

/** No rule uses these, but they cannot be names. */
const reserved = ["true", "false", "static_assert"].map(keyword);

export const tokens = {
  identifier,
  integer: createToken({ name: "integer", label: "a number", pattern: /\d+(?![\w.])/ }),
  string: createToken({ name: "string", label: "a quoted path", pattern: /"[^"\r\n]*"/ }),
  scope: literal("::"),
  arrow: literal("->"),
  colon: literal(":"),
  semicolon: literal(";"),
  comma: literal(","),
  equals: literal("="),
  openBrace: literal("{"),
  closeBrace: literal("}"),
  openParen: literal("("),
  closeParen: literal(")"),
  openAngle: literal("<"),
  closeAngle: literal(">"),
};

const skipped = (name: string, pattern: RegExp) =>
  createToken({ name, pattern, group: Lexer.SKIPPED, line_breaks: true });

/** Any other text is a token too, so that the parser can say what it expected there. */
const stray = createToken({
  name: "stray",
  pattern: /\/\*[\s\S]*|-?\d[\w.]*|[\w\u0080-\uffff]+|\S/,
  line_breaks: true,
});

export const vocabulary = [
  skipped("space", /\s+/),
  skipped("comment", /\/\/[^\r\n]*|\/\*[\s\S]*?\*\//),
  ...Object.values(keywords),
  ...reserved,
  ...Object.values(tokens),
  stray,
];

const lexer = new Lexer(vocabulary);

export function tokenize(text: string): IToken[] {
  return lexer.tokenize(text.replace(/^\uFEFF/, "")).tokens;
}

export function isReserved({ tokenType }: IToken): boolean {
  return Object.values(keywords).includes(tokenType) || reserved.includes(tokenType);
}

export function locate(file: string, first: IToken, last = first): Location {
  return {
    file,
    start: { line: first.startLine ?? 1, column: first.startColumn ?? 1 },
    end: { line: last.endLine ?? 1, column: (last.endColumn ?? 0) + 1 },
  };
}

export function wordOf(file: string, token: IToken): Word {
  return { text: token.image, at: locate(file, token) };
}
