// Changes only white space: the author's line breaks, quotes, order and comments all stay.

import { type Formatted, normalizeText, styledLike } from "@ambience/lidl-lang";
import { parseYaml, YamlError } from "./parse.ts";
import { type Piece, piecesOf, step } from "./pieces.ts";
import { Report } from "./report.ts";
import type { YamlNode } from "./tree.ts";

export function formatYaml(file: string, text: string): Formatted {
  try {
    const meaning = meaningOf(text);
    const formatted = styledLike(text, print(normalizeText(text)));
    if (formatted === text || readsAs(meaning, formatted)) return { text: formatted };
    const message = "formatting this file would change what it says";
    const hint = "simplify its text of several lines, or leave it as it is";
    throw new YamlError({ start: 0, end: 0 }, "cannot-format", message, hint);
  } catch (error) {
    if (!(error instanceof YamlError)) throw error;
    const report = new Report(file, text);
    report.error(error.span, error.code, error.message, error.hint);
    return { diagnostics: report.diagnostics };
  }
}

function meaningOf(text: string): string {
  const written = (node: YamlNode): unknown => {
    if (node.aliasOf) return text.slice(node.start, node.end);
    if (node.kind === "scalar") return { [node.style]: node.text };
    if (node.kind === "list") return node.items.map(written);
    return { map: node.own.map(({ key, value }) => [written(key), written(value)]) };
  };
  return JSON.stringify(written(parseYaml(text)));
}

function readsAs(meaning: string, text: string): boolean {
  try {
    return meaningOf(text) === meaning;
  } catch (error) {
    if (error instanceof YamlError) return false;
    throw error;
  }
}

/** A piece, with where it stood. */
interface Placed extends Piece {
  /** The line ends between it and the piece before. */
  breaks: number;
  /** True only of those that nothing but dashes come before on their line. */
  leads: boolean;
  column: number;
}

function print(text: string): string {
  const pieces = place(text, piecesOf(text));
  indentComments(pieces);
  const parts = pieces.map((piece, index) => {
    const previous = pieces[index - 1];
    if (!previous) return spell(piece);
    if (piece.type === "block-scalar") return `\n${spell(piece)}`;
    if (piece.breaks === 0) return gapBetween(previous, piece) + spell(piece);
    return "\n".repeat(Math.min(piece.breaks, 2)) + " ".repeat(piece.indent) + spell(piece);
  });
  return parts.length === 0 ? "" : `${parts.join("")}\n`;
}

function place(text: string, pieces: Piece[]): Placed[] {
  const placed: Placed[] = [];
  for (const piece of pieces) {
    const previous = placed.at(-1);
    const from = previous ? previous.offset + previous.source.length : 0;
    const lines = text.slice(from, piece.offset).split("\n");
    // A block scalar takes the end of its last line with it.
    const breaks = lines.length - (previous?.type === "block-scalar" ? 0 : 1);
    const spaces = lines.at(-1)?.length ?? 0;
    if (!previous || breaks > 0) placed.push({ ...piece, breaks, leads: true, column: spaces });
    else {
      const column = previous.column + previous.source.length + spaces;
      placed.push({ ...piece, breaks, leads: previous.type === "seq-item-ind", column });
    }
  }
  return placed;
}

type Level = Pick<Placed, "column" | "indent">;

/** A comment on its own line goes with what it was lined up with, below it or else above. */
function indentComments(pieces: Placed[]): void {
  let levels: Level[] = [];
  let waiting: Placed[] = [];
  let previous: Placed | undefined;
  const settle = (next?: Level) => {
    const [innermost, open] = [levels.at(-1), next ? [...levels, next] : [...levels]];
    // Such a comment may stand for entries that are yet to be written.
    if (innermost && previous?.type === "map-value-ind") {
      open.push({ column: innermost.column + 1, indent: innermost.indent + step });
    }
    for (const comment of waiting) {
      const outer = open.filter(({ column }) => column <= comment.column);
      comment.indent =
        comment.column === next?.column
          ? next.indent
          : Math.max(0, ...outer.map(({ indent }) => indent));
    }
    waiting = [];
  };
  for (const piece of pieces) {
    if (piece.type === "comment") {
      if (piece.leads && piece.breaks + Number(piece === pieces[0]) > 0) waiting.push(piece);
      continue;
    }
    if (waiting.length > 0) settle(piece);
    if (piece.leads && !piece.type.startsWith("block-scalar")) {
      levels = [...levels.filter(({ indent }) => indent < piece.indent), piece];
    }
    previous = piece;
  }
  settle();
}

function gapBetween(left: Piece, right: Piece): string {
  if (right.type === "comment") return " ";
  if (left.type === "flow-seq-start") return "";
  if (left.type === "flow-map-start") return right.type === "flow-map-end" ? "" : " ";
  const hugs = ["comma", "flow-seq-end", "map-value-ind"].includes(right.type);
  // These would take a colon that touches them as part of themselves.
  const isGreedy = ["anchor", "tag", "alias"].includes(left.type) && right.source === ":";
  return hugs && !isGreedy && !left.type.endsWith("-ind") ? "" : " ";
}

function spell({ type, source, indent, margin }: Piece): string {
  const spaces = " ".repeat(indent);
  if (type === "comment") return source.replace(/(?<![ \t])[ \t]+$/, "");
  if (margin === undefined) {
    return source.replace(/\n[ \t]*(?=(.?))/g, (_, more) => (more ? `\n${spaces}` : "\n"));
  }
  const lines = source.replace(/\n$/, "").split("\n");
  return lines.map((line) => (line.length > margin ? spaces + line.slice(margin) : "")).join("\n");
}
