import { type Location, topOf } from "../diagnostic.ts";
import { limits } from "../limits.ts";
import { nearest } from "../names.ts";
import type { Problems } from "../problems.ts";
import { withoutConflicts } from "./conflicts.ts";
import { Grammar } from "./grammar.ts";
import { Input, Mismatch } from "./input.ts";
import { reportMismatch } from "./mistakes.ts";
import { declarationKeywords, keywords, scan, type Token, tokenize } from "./tokens.ts";
import type { FileSyntax, Item, TypeSyntax, Word } from "./tree.ts";

/** Each item is parsed on its own, so one mistake hides neither the rest nor other mistakes. */
export function parseFile(file: string, text: string, problems: Problems): FileSyntax {
  const syntax: FileSyntax = {
    namespace: ["module"],
    namespaceWords: [],
    imports: [],
    declarations: [],
  };
  let isFirst = true;
  for (const tokens of splitItems(readTokens(file, text, problems))) {
    if (problems.isFull(file)) break;
    const item = parse(file, tokens, (grammar) => grammar.item(), problems) ?? salvage(tokens);
    if (item === undefined) continue;
    if (item.kind === "namespace") {
      if (checkNamespace(item, isFirst, problems)) {
        syntax.namespaceWords = item.segments;
        syntax.namespace = item.segments.map(({ text }) => text);
      }
    } else if (item.kind === "import") {
      if (syntax.declarations.length > 0) {
        problems.add(
          item.path.at,
          "misplaced-import",
          "imports come before declarations",
          "move it to the top of the file, after the namespace",
        );
      }
      syntax.imports.push(item.path);
    } else {
      syntax.declarations.push(item);
    }
    isFirst = false;
  }
  return syntax;
}

export function parseTypeSyntax(text: string, problems: Problems): TypeSyntax | undefined {
  return parse("", readTokens("", text, problems), (grammar) => grammar.type(), problems);
}

function readTokens(file: string, text: string, problems: Problems): Token[] {
  if (text.length > limits.fileLength) {
    const message = `a lidl file holds at most ${limits.fileLength} characters`;
    problems.add(topOf(file), "file-too-large", message, "split it into several");
  } else if (text.includes("\0")) {
    problems.add(topOf(file), "encoding", "this file is UTF-16 or binary", "save it as UTF-8");
  } else {
    const kept = withoutConflicts(file, text, problems);
    warnOfFalseLineEnds(file, kept, problems);
    return tokenize(file, kept);
  }
  return [];
}

/** Some editors start a new line at these, so what follows one looks like code but is comment. */
function warnOfFalseLineEnds(file: string, text: string, problems: Problems): void {
  const falseEnd = /[\v\f\u0085\u2028\u2029](?=[ \t]*[!-~])/;
  if (!falseEnd.test(text)) return;
  for (const { text: comment, at } of scan(file, text)) {
    const [found] = (comment.startsWith("//") && falseEnd.exec(comment)) || [];
    if (found === undefined) continue;
    const name = `U+${found.charCodeAt(0).toString(16).toUpperCase().padStart(4, "0")}`;
    const message = `this comment goes on past a ${name}, which only looks like the end of a line`;
    problems.warn(at, "false-line-end", message, "replace it with a line feed or a space");
  }
}

function checkNamespace(
  { segments, at }: { segments: Word[]; at: Location },
  isFirst: boolean,
  problems: Problems,
): true | undefined {
  const path = segments.map(({ text }) => text);
  if (!isFirst) {
    const hint = "move it there, or give each namespace a file";
    return problems.add(at, "misplaced-namespace", "a file has one namespace, at its top", hint);
  }
  if (path.length > limits.nesting) {
    const message = `namespaces nest at most ${limits.nesting} deep`;
    return problems.add(at, "too-deep", message, "use fewer levels");
  }
  return path.join("::").length <= limits.nameLength || reportLongName(at, problems);
}

function reportLongName(at: Location, problems: Problems): undefined {
  const message = `a name holds at most ${limits.nameLength} characters`;
  return problems.add(at, "name-too-long", message, "shorten it");
}

/** A stray word there is a faulty name. */
const afterKeyword = ["name", "stray", "<", "path"];

/** An item ends at its `}` or, failing that, where the next one plainly starts. */
function* splitItems(tokens: Token[]): Generator<Token[]> {
  let item: Token[] = [];
  for (const [index, token] of tokens.entries()) {
    const next = tokens[index + 1]?.kind ?? "";
    if (item.length > 0 && keywords.includes(token.kind) && afterKeyword.includes(next)) {
      yield item;
      item = [];
    }
    item.push(token);
    const isOneLiner = item[0]?.kind === "namespace" || item[0]?.kind === "import";
    if (token.kind === (isOneLiner ? ";" : "}")) {
      yield item;
      item = [];
    }
  }
  if (item.length > 0) yield item;
}

function parse<T>(
  file: string,
  tokens: Token[],
  rule: (grammar: Grammar) => T,
  problems: Problems,
) {
  if (!isWithinLimits(tokens, problems)) return undefined;
  const input = new Input(tokens);
  let result: T | undefined;
  try {
    const read = rule(new Grammar(input));
    if (!input.isAtEnd()) input.fail("nothing more");
    result = read;
  } catch (error) {
    if (!(error instanceof Mismatch)) throw error;
    input.mismatches.push(error);
  }
  for (const mismatch of input.mismatches) {
    if (!problems.isFull(file)) reportMismatch(mismatch, tokens, topOf(file), problems);
  }
  return result;
}

/** Checked beforehand, because the grammar recurses once for each `<`. */
function isWithinLimits(tokens: Token[], problems: Problems): true | undefined {
  let depth = 0;
  for (const { kind, text, at } of tokens) {
    if (kind === "<" && ++depth > limits.nesting) {
      const message = `types nest at most ${limits.nesting} deep`;
      return problems.add(at, "too-deep", message, "use fewer levels");
    }
    if (kind === ">" && depth > 0) depth--;
    if (kind === ";") depth = 0;
    const isWord = kind === "name" || kind === "number";
    if (isWord && text.length > limits.nameLength) return reportLongName(at, problems);
  }
  return true;
}

/** What can still be told of an item with a syntax error, to spare the user errors that follow. */
function salvage(tokens: Token[]): Item | undefined {
  const [first, second] = tokens;
  if (first?.kind === "namespace" && second?.kind === "name") {
    const end = tokens.findIndex(
      ({ kind }, index) => index > 1 && index % 2 === 0 && kind !== "::",
    );
    const names = tokens.slice(1, end < 0 ? undefined : end).filter(({ kind }) => kind === "name");
    return { kind: "namespace", segments: names.map(wordOf), at: second.at };
  }
  if (nearest(first?.text ?? "", declarationKeywords) === undefined) return undefined;
  const afterParameters = tokens.findIndex(({ kind }) => kind === ">") + 1;
  const name = second?.kind === "<" ? tokens[afterParameters] : second;
  if (name?.kind !== "name") return undefined;
  const at = { ...name.at, start: (first ?? name).at.start, end: (tokens.at(-1) ?? name).at.end };
  return { kind: "broken", name: wordOf(name), at };
}

function wordOf({ text, at }: Token): Word {
  return { text, at };
}
