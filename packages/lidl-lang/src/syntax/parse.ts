import { EOF, type IRecognitionException, type IToken } from "chevrotain";
import type { Location } from "../diagnostic.ts";
import { limits } from "../limits.ts";
import { abbreviate, didYouMean, nearest } from "../names.ts";
import type { Problems } from "../problems.ts";
import { Grammar } from "./grammar.ts";
import { isReserved, keywords, locate, tokenize, tokens, wordOf } from "./tokens.ts";
import type { FileSyntax, Item, TypeSyntax } from "./tree.ts";

const grammar = new Grammar();

export function startOf(file: string): Location {
  return { file, start: { line: 1, column: 1 }, end: { line: 1, column: 1 } };
}

/** Each item is parsed on its own, so one mistake hides neither the rest nor other mistakes. */
export function parseFile(file: string, text: string, problems: Problems): FileSyntax {
  const syntax: FileSyntax = { namespace: ["module"], imports: [], declarations: [] };
  let isFirst = true;
  for (const input of splitItems(tokenizeWithinLimit(file, text, problems))) {
    if (problems.isFull(file)) break;
    const item = parse(file, input, () => grammar.item(), problems) ?? salvage(file, input);
    if (item === undefined) continue;
    if (item.kind === "namespace") {
      if (!isFirst) {
        problems.add(item.at, "misplaced-namespace", "a file has one namespace, at its top");
      } else if (item.path.length > limits.nesting) {
        problems.add(item.at, "too-deep", `namespaces nest at most ${limits.nesting} deep`);
      } else {
        syntax.namespace = item.path;
      }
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
  return parse("", tokenizeWithinLimit("", text, problems), () => grammar.type(), problems);
}

function tokenizeWithinLimit(file: string, text: string, problems: Problems): IToken[] {
  if (text.length <= limits.fileLength) return tokenize(text);
  const message = `a lidl file holds at most ${limits.fileLength} characters`;
  problems.add(startOf(file), "file-too-large", message);
  return [];
}

/** An item ends at its `}` or, failing that, where the next one plainly starts. */
function* splitItems(input: IToken[]): Generator<IToken[]> {
  const starts = Object.values(keywords);
  const follows = [tokens.identifier, tokens.openAngle, tokens.string];
  let item: IToken[] = [];
  for (const [index, token] of input.entries()) {
    const next = input[index + 1]?.tokenType ?? EOF;
    if (item.length > 0 && starts.includes(token.tokenType) && follows.includes(next)) {
      yield item;
      item = [];
    }
    item.push(token);
    const isOneLiner = item[0]?.image === "namespace" || item[0]?.image === "import";
    if (token.tokenType === (isOneLiner ? tokens.semicolon : tokens.closeBrace)) {
      yield item;
      item = [];
    }
  }
  if (item.length > 0) yield item;
}

function parse<T>(file: string, input: IToken[], rule: () => T, problems: Problems) {
  let depth = 0;
  for (const token of input) {
    if (token.tokenType === tokens.openAngle && ++depth > limits.nesting) {
      const message = `types nest at most ${limits.nesting} deep`;
      return problems.add(locate(file, token), "too-deep", message);
    }
    if (token.tokenType === tokens.closeAngle) depth--;
    if (token.tokenType === tokens.semicolon) depth = 0;
    if (token.tokenType === tokens.identifier && token.image.length > limits.nameLength) {
      const message = `a name holds at most ${limits.nameLength} characters`;
      return problems.add(locate(file, token), "name-too-long", message);
    }
  }
  grammar.file = file;
  grammar.input = input;
  const result = rule();
  const [error] = grammar.errors;
  return error === undefined ? result : reportSyntaxError(file, input, error, problems);
}

function reportSyntaxError(
  file: string,
  input: IToken[],
  { token, message: expected }: IRecognitionException,
  problems: Problems,
): undefined {
  const report = (at: Location, message: string, hint?: string) =>
    problems.add(at, "syntax", message, hint);
  if (token.tokenType === EOF) {
    const last = input.at(-1);
    if (last === undefined) return report(startOf(file), `expected ${expected}`);
    return report(locate(file, last), `expected ${expected} after \`${abbreviate(last.image)}\``);
  }
  const at = locate(file, token);
  if (token.image.startsWith("/*")) return report(at, "this comment has no closing `*/`");
  const message = `expected ${expected}, but found \`${abbreviate(token.image)}\``;
  return report(at, message, hintFor(token, expected, token === input[0]));
}

function hintFor(token: IToken, expected: string, startsItem: boolean): string | undefined {
  const { image, tokenType } = token;
  if (expected === "`->`") return "every procedure has a result, such as `-> bool`";
  if (isReserved(token)) return `\`${image}\` is reserved, so it cannot be a name`;
  if (image === "#") return "a comment starts with `//`";
  if (image === '"') return "a quoted path ends on the line where it starts";
  if (image === ";" && startsItem) return "no `;` follows a `}`";
  if (image === "<" && expected === "`{`") return "type parameters come first: `struct<T> Box`";
  if (/^[_\u0080-\uffff]/.test(image))
    return "a name is an ASCII letter, then letters, digits or `_`";
  if (/^-?\d/.test(image) && tokenType !== tokens.integer) return "a number is decimal digits only";
  if (tokenType !== tokens.identifier) return undefined;
  if (expected === "`:`") return "the name comes first, as in `celsius: f32`";
  return startsItem ? didYouMean(nearest(image, Object.keys(keywords))) : undefined;
}

/** What can still be told of an item with a syntax error, to spare the user errors that follow. */
function salvage(file: string, input: IToken[]): Item | undefined {
  const [first, second] = input;
  if (first?.tokenType === keywords.namespace && second?.tokenType === tokens.identifier) {
    const end = input.findIndex(
      (token, index) => index > 1 && index % 2 === 0 && token.image !== "::",
    );
    const names = input.slice(1, end < 0 ? undefined : end);
    const path = names.filter((token) => token.tokenType === tokens.identifier);
    return { kind: "namespace", path: path.map(({ image }) => image), at: locate(file, first) };
  }
  if (!["struct", "union", "enum", "service"].includes(first?.image ?? "")) return undefined;
  const afterParameters = input.findIndex((token) => token.tokenType === tokens.closeAngle) + 1;
  const name = second?.tokenType === tokens.openAngle ? input[afterParameters] : second;
  if (name?.tokenType !== tokens.identifier) return undefined;
  return { kind: "broken", name: wordOf(file, name) };
}
