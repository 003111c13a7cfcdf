// What may be written at a cursor. It reads tokens, since half-typed text has no syntax tree.

import type { Position } from "../diagnostic.ts";
import { declarationKeywords, keywords, scan, type Token } from "../syntax/tokens.ts";
import { offsetsIn } from "./places.ts";

export type Expectation =
  | { wants: "item"; isFirst: boolean; followsDeclaration: boolean }
  | { wants: "import"; isQuoted: boolean }
  | { wants: "field" | "procedure" | "integer" }
  | { wants: "namespace"; qualifier: string[] }
  | {
      wants: "type" | "result" | "service";
      /** The segments before the one being typed. */
      qualifier: string[];
      /** The name and the type parameters of the declaration that it is in. */
      owner?: string;
      parameters: string[];
    };

/** `typed` is what a choice replaces. Nothing where a new name goes, or in a comment. */
export function expectationAt(
  text: string,
  position: Position,
): (Expectation & { typed: string }) | undefined {
  const all = scan("", text.slice(0, offsetsIn(text)(position)));
  const last = all.at(-1);
  const isOnLine = (token?: Token) => token?.at.end.line === position.line;
  if (all.some(({ kind }) => kind === "/*")) return undefined;
  if (isOnLine(last) && last?.text.startsWith("//")) return undefined;

  const tokens = all.filter(({ kind }) => kind !== "comment");
  const quote = tokens.findIndex((token) => token.text === '"' && isOnLine(token));
  if (quote >= 0) {
    const offsetOf = offsetsIn(text);
    const typed = text.slice(offsetOf(tokens[quote]?.at.end ?? position), offsetOf(position));
    return tokens[quote - 1]?.kind === "import"
      ? { wants: "import", isQuoted: true, typed }
      : undefined;
  }
  // Such as the first `/` of a comment.
  if (last?.kind === "stray") return undefined;
  const isTyping = isOnLine(last) && last?.at.end.column === position.column;
  const typed = isTyping && /^\w/.test(last.text) ? (tokens.pop()?.text ?? "") : "";
  const expectation = /^\d/.test(typed) ? undefined : expectationAfter(tokens);
  return expectation && { ...expectation, typed };
}

function expectationAfter(tokens: Token[]): Expectation | undefined {
  const start = tokens.findLastIndex(({ kind }) => keywords.includes(kind));
  const item = start < 0 ? [] : tokens.slice(start);
  const keyword = item[0]?.kind ?? "";
  const closer = declarationKeywords.includes(keyword) ? "}" : ";";
  if (item.length === 0 || item.some(({ kind }) => kind === closer)) {
    const followsDeclaration = tokens.some(({ kind }) => declarationKeywords.includes(kind));
    return { wants: "item", isFirst: start < 0, followsDeclaration };
  }
  if (keyword === "import") {
    return item.length === 1 ? { wants: "import", isQuoted: false } : undefined;
  }
  const qualifier: string[] = [];
  while (item.at(-1)?.kind === "::" && item.at(-2)?.kind === "name") {
    qualifier.unshift(item.splice(-2)[0]?.text ?? "");
  }
  if (keyword === "namespace") {
    return item.length === 1 ? { wants: "namespace", qualifier } : undefined;
  }
  const wants = wantedIn(item);
  return wants && { wants, qualifier, ...headingOf(item) };
}

function wantedIn(item: Token[]) {
  const kinds = item.map(({ kind }) => kind);
  const [keyword, previous] = [kinds[0], kinds.at(-1)];
  if (!kinds.includes("{")) {
    if (previous !== ":" || kinds.indexOf(":") < kinds.length - 1) return undefined;
    if (keyword === "enum") return "integer";
    return keyword === "service" ? "service" : undefined;
  }
  if (keyword === "enum") return undefined;
  if (previous === "{" || previous === ";") return keyword === "service" ? "procedure" : "field";
  if (previous === "->") return "result";
  if (previous === "<") return "type";
  if (previous === ",") {
    const generic = openGeneric(item);
    return generic === undefined || generic === "array" ? undefined : "type";
  }
  // The first colon of a `::` follows a type's name, and not a field's.
  const isHalfOfPair = [":", "::", "<", "->"].includes(kinds.at(-3) ?? "");
  return previous === ":" && !isHalfOfPair ? "type" : undefined;
}

/** The name before the innermost `<` that is still open. */
function openGeneric(item: Token[]): string | undefined {
  const open: (string | undefined)[] = [];
  for (const [index, { kind }] of item.entries()) {
    if (kind === "<") open.push(item[index - 1]?.text);
    if (kind === ">") open.pop();
    if (kind === ":") open.length = 0;
  }
  return open.at(-1);
}

function headingOf(item: Token[]): { owner?: string; parameters: string[] } {
  const close = item[1]?.kind === "<" ? item.findIndex(({ kind }) => kind === ">") : 0;
  const names = item.slice(0, Math.max(close, 0)).filter(({ kind }) => kind === "name");
  return { owner: item[close + 1]?.text, parameters: names.map(({ text }) => text) };
}
