// C++ with all but its structure blanked out, and every offset where it was.

const notCode = new RegExp(
  [
    /\/\/(?:\\\r?\n|[^\r\n])*/,
    /\/\*[\s\S]*?(?:\*\/|$(?![\s\S]))/,
    /R"([^\s()\\]{0,16})\([\s\S]*?(?:\)\1"|$(?![\s\S]))/,
    /"(?:\\[\s\S]|[^"\\\r\n])*"?/,
    // Numbers go too, since the `'` in 1'000 starts no character.
    /\b\d[\w']*/,
    /'(?:\\.|[^'\\\r\n])*'?/,
  ]
    .map(({ source }) => source)
    .join("|"),
  "g",
);

const blank = (text: string) => text.replace(/[^\r\n]/g, " ");

function withoutDirectives(code: string, text: string): string {
  // How deep in `#if 0` a line is.
  let depth = 0;
  return code.replace(/(?:\\\r?\n|[^\n])+/g, (line, offset) => {
    const [, directive] = /^\s*#\s*(\w*)/.exec(line) ?? [];
    if (directive === undefined) return depth > 0 ? blank(line) : line;
    if (depth === 0) depth = Number(/#\s*if\s+0\b/.test(text.slice(offset, offset + line.length)));
    else if (directive.startsWith("if")) depth++;
    else if (directive === "endif" || (depth === 1 && directive.startsWith("el"))) depth--;
    // An `#include` inside a class may declare anything, as a macro may.
    return directive === "include" && depth === 0 ? "INCLUDE;".padEnd(line.length) : blank(line);
  });
}

export const codeOf = (text: string) => withoutDirectives(text.replace(notCode, blank), text);

export interface Statement {
  /** Up to its `;` or `{`, with nothing left inside parentheses. */
  head: string;
  start: number;
  /** What is between its braces. */
  body?: { start: number; end: number; statements: Statement[] };
}

const maxDepth = 64;

/** Nothing if the brackets do not pair up, as while they are being typed. */
export function statementsOf(code: string): Statement[] | undefined {
  const top: Statement[] = [];
  const open: NonNullable<Statement["body"]>[] = [];
  let [head, start, from, parentheses] = ["", 0, 0, 0];
  for (const { 0: mark, index } of code.matchAll(/[(){};]/g)) {
    head += parentheses > 0 ? " ".repeat(index - from) : code.slice(from, index);
    from = index + 1;
    if (mark === "(" || mark === ")" || parentheses > 0) {
      if (mark === ")") parentheses--;
      head += parentheses === 0 ? mark : " ";
      if (mark === "(") parentheses++;
      continue;
    }
    const body = mark === "{" ? { start: from, end: from, statements: [] } : undefined;
    (open.at(-1)?.statements ?? top).push({ head, start, body });
    [head, start] = ["", from];
    if (body && open.push(body) > maxDepth) return undefined;
    if (mark !== "}") continue;
    const closed = open.pop();
    if (!closed) return undefined;
    closed.end = index;
  }
  return open.length === 0 && parentheses === 0 ? top : undefined;
}
