// Lezer's Python grammar, with the checks that it leaves out because it is made for editors.

import { type Location, topOf } from "@ambience/lidl-lang";
import { quote, Report } from "@ambience/manifest-model/yaml";
import type { TreeCursor } from "@lezer/common";
import { parser } from "@lezer/python";
import { type Budget, Fault, limitNesting } from "../problems.ts";

export interface Syntax {
  /** Lezer's name for it. That of a keyword or a punctuation mark is its text. */
  type: string;
  text: string;
  /** Of its text in the file. */
  offset: number;
  /** Without comments. */
  children: Syntax[];
  at: Location;
}

const onlyPlain = "Python has only plain quotes and spaces";
const strictParser = parser.configure({ strict: true });

export function parsePython(file: string, text: string, budget: Budget): Syntax {
  const report = new Report(file, text);
  const build = (cursor: TreeCursor, depth: number): Syntax => {
    const { name: type, from: start, to: end } = cursor;
    const at = report.locate({ start, end });
    limitNesting(depth, at);
    const children: Syntax[] = [];
    if (cursor.firstChild()) {
      do if (cursor.name !== "Comment") children.push(build(cursor, depth + 1));
      while (cursor.nextSibling());
      cursor.parent();
    }
    return checked({ type, text: text.slice(start, end), offset: start, children, at });
  };
  return build(parse(text, report, budget).cursor(), 0);
}

/**
 * The grammar lacks `1.` and a bare `yield`, so it is given a number and a name of the same length.
 * A node's text comes from the file, so strings and comments are not affected.
 */
function respelled(text: string): string {
  return text
    .replace(/(?<![\w.])(\d[\d_]*)\.(?![\w.])/g, (_, digits) => `${"1".repeat(digits.length)}0`)
    .replace(/\byield(?=[ \t]*([#;)]|$))/gm, "_____");
}

function parse(text: string, report: Report, budget: Budget) {
  const parsing = strictParser.startParse(respelled(text));
  const top = topOf(report.file);
  try {
    for (;;) {
      budget.spend(1, top);
      const tree = parsing.advance();
      if (tree) return tree;
    }
  } catch (error) {
    if (!(error instanceof SyntaxError)) throw error;
    const start = Number(/\d+/.exec(error.message)?.[0] ?? 0);
    throw syntaxError(text, start, report);
  }
}

function syntaxError(text: string, start: number, report: Report): Fault {
  const fault = (at: number, message: string, hint?: string) =>
    new Fault(report.locate({ start: at, end: at + 1 }), "python-syntax", message, hint);
  const marker = /^(<{7}|={7}|>{7})( .*)?$/m.exec(text);
  if (marker) return fault(marker.index, "the file has an unresolved git merge conflict");
  if (text.includes("\0")) return fault(0, "the file is UTF-16 or not text", "save it as UTF-8");
  const unclosed = "look for a missing comma, colon or bracket here or above";
  const [found] = /^(\w+|.)/su.exec(text.slice(start, start + 100)) ?? [];
  if (found === undefined) return fault(text.trimEnd().length, "the file ends too soon", unclosed);
  if (found === "\n") return fault(start, "the line ends too soon", unclosed);
  const isIndent = /^[ \t]/.test(found) && text[start - 1] === "\n";
  if (isIndent) return fault(start, "this line's indentation matches no block above it");
  if (/\P{ASCII}/u.test(found)) return fault(start, `unexpected ${quote(found)}`, onlyPlain);
  const hint = /[)\]}]/.test(found) ? "remove it, or add what should come before it" : unclosed;
  return fault(start, `unexpected ${quote(found)}`, hint);
}

function checked(node: Syntax): Syntax {
  const refuse = ({ at }: Syntax, message: string, hint?: string) => {
    throw new Fault(at, "python-syntax", message, hint);
  };
  if (node.type === "String" || node.type === "FormatString") {
    const { mark, body } = partsOfString(node);
    const isEscaped = /(?<!\\)(\\\\)*\\$/.test(body);
    const isClosed = node.text.endsWith(mark) && node.text.indexOf(mark) < node.text.length - 1;
    if (!isClosed || isEscaped) refuse(node, "this string is not closed on its line");
  } else if (node.type === "VariableName") {
    const [odd] = /\P{ID_Continue}/u.exec(node.text) ?? [];
    if (odd) refuse(node, `unexpected ${quote(odd)}`, onlyPlain);
  } else if (node.type === "Script" || node.type === "Body") {
    const statements = statementsOf(node);
    const column = node.type === "Script" ? 1 : statements[0]?.at.start.column;
    const stray = statements.find(({ at }) => at.start.column !== column);
    if (stray) refuse(stray, "this line is not indented like the rest of its block");
  }
  return node;
}

export const statementsOf = (block: Syntax) => block.children.filter(({ type }) => type !== ":");

/** `body` lies `start` characters in, between two of `mark`. */
export function partsOfString({ text }: Syntax) {
  const [opening = "", prefix = "", mark = '"'] = /^(\w*)("""|'''|"|')/.exec(text) ?? [];
  const start = opening.length;
  return { prefix: prefix.toLowerCase(), mark, start, body: text.slice(start, -mark.length) };
}

/** The runs between separators of one type. A last separator ends no empty run. */
export function split(nodes: Syntax[], separator: string): Syntax[][] {
  const runs: Syntax[][] = [[]];
  for (const node of nodes) {
    if (node.type === separator) runs.push([]);
    else runs.at(-1)?.push(node);
  }
  return runs.filter((run) => run.length > 0);
}

/** What lies between its brackets. */
export const inside = (node: Syntax) => node.children.slice(1, -1);

export function contains(node: Syntax, isWanted: (part: Syntax) => boolean): boolean {
  return isWanted(node) || node.children.some((child) => contains(child, isWanted));
}

/** The start of its first line, for a message. */
export function excerpt({ text }: Syntax): string {
  const [line = ""] = text.split("\n", 1);
  return quote(line.length > 40 ? `${line.slice(0, 37)}...` : line);
}
