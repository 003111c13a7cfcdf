import type { Location } from "../diagnostic.ts";
import { limits } from "../limits.ts";
import { nearest } from "../names.ts";
import type { Problems } from "../problems.ts";
import { Grammar, Mismatch } from "./grammar.ts";
import { reportMismatch } from "./mistakes.ts";
import { declarationKeywords, keywords, type Token, tokenize } from "./tokens.ts";
import type { FileSyntax, Item, TypeSyntax } from "./tree.ts";

function startOf(file: string): Location {
  return { file, start: { line: 1, column: 1 }, end: { line: 1, column: 1 } };
}

/** Each item is parsed on its own, so one mistake hides neither the rest nor other mistakes. */
export function parseFile(file: string, text: string, problems: Problems): FileSyntax {
  const syntax: FileSyntax = { namespace: ["module"], imports: [], declarations: [] };
  let isFirst = true;
  for (const input of splitItems(readTokens(file, text, problems))) {
    if (problems.isFull(file)) break;
    const item = parse(file, input, (grammar) => grammar.item(), problems) ?? salvage(input);
    if (item === undefined) continue;
    if (item.kind === "namespace") {
      if (checkNamespace(item, isFirst, problems)) syntax.namespace = item.path;
    } else if (item.kind === "import") {
      if (syntax.declarations.length > 0) {
        problems.add(item.path.at, "misplaced-import", "imports come before declarations");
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
    problems.add(startOf(file), "file-too-large", message);
  } else if (text.includes("\0")) {
    problems.add(startOf(file), "encoding", "this file is UTF-16 or binary", "save it as UTF-8");
  } else {
    return tokenize(file, text);
  }
  return [];
}

function checkNamespace(
  { path, at }: { path: string[]; at: Location },
  isFirst: boolean,
  problems: Problems,
): true | undefined {
  if (!isFirst) {
    return problems.add(at, "misplaced-namespace", "a file has one namespace, at its top");
  }
  if (path.length > limits.nesting) {
    return problems.add(at, "too-deep", `namespaces nest at most ${limits.nesting} deep`);
  }
  return path.join("::").length <= limits.nameLength || reportLongName(at, problems);
}

function reportLongName(at: Location, problems: Problems): undefined {
  return problems.add(at, "name-too-long", `a name holds at most ${limits.nameLength} characters`);
}

/** An item ends at its `}` or, failing that, where the next one plainly starts. */
function* splitItems(input: Token[]): Generator<Token[]> {
  let item: Token[] = [];
  for (const [index, token] of input.entries()) {
    const next = input[index + 1]?.kind ?? "";
    if (item.length > 0 && keywords.includes(token.kind) && ["name", "<", "path"].includes(next)) {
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

function parse<T>(file: string, input: Token[], rule: (grammar: Grammar) => T, problems: Problems) {
  if (!isWithinLimits(input, problems)) return undefined;
  const grammar = new Grammar(input);
  try {
    const result = rule(grammar);
    grammar.end();
    return result;
  } catch (error) {
    if (!(error instanceof Mismatch)) throw error;
    return reportMismatch(error, input, startOf(file), problems);
  }
}

/** Checked beforehand, because the grammar recurses once for each `<`. */
function isWithinLimits(input: Token[], problems: Problems): true | undefined {
  let depth = 0;
  for (const { kind, text, at } of input) {
    if (kind === "<" && ++depth > limits.nesting) {
      return problems.add(at, "too-deep", `types nest at most ${limits.nesting} deep`);
    }
    if (kind === ">") depth--;
    if (kind === ";") depth = 0;
    if (kind === "name" && text.length > limits.nameLength) return reportLongName(at, problems);
  }
  return true;
}

/** What can still be told of an item with a syntax error, to spare the user errors that follow. */
function salvage(input: Token[]): Item | undefined {
  const [first, second] = input;
  if (first?.kind === "namespace" && second?.kind === "name") {
    const end = input.findIndex(({ kind }, index) => index > 1 && index % 2 === 0 && kind !== "::");
    const names = input.slice(1, end < 0 ? undefined : end).filter(({ kind }) => kind === "name");
    return { kind: "namespace", path: names.map(({ text }) => text), at: second.at };
  }
  if (nearest(first?.text ?? "", declarationKeywords) === undefined) return undefined;
  const afterParameters = input.findIndex(({ kind }) => kind === ">") + 1;
  const name = second?.kind === "<" ? input[afterParameters] : second;
  if (name?.kind !== "name") return undefined;
  return { kind: "broken", name: { text: name.text, at: name.at } };
}
