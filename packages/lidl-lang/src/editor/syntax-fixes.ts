// Guesses at what a syntax error was meant to be. The parser judges them.

import type { Diagnostic } from "../diagnostic.ts";
import { Problems } from "../problems.ts";
import { parseFile } from "../syntax/parse.ts";
import { keywords, type Token, tokenize } from "../syntax/tokens.ts";
import {
  after,
  before,
  comparePositions,
  type Edit,
  edited,
  offsetsIn,
  spanning,
} from "./places.ts";

export interface Fix {
  title: string;
  edits: Edit[];
}

const maxItemLength = 50_000;

/** What other languages have, and what lidl has in its place. */
const replacements = new Map([
  [",", [";"]],
  [";", [","]],
  [":", ["->"]],
  [".", ["::"]],
  ["#", ["//"]],
  ["extends", [":"]],
  ["interface", ["service"]],
  ["message", ["struct"]],
  ["package", ["namespace"]],
]);

/** Habits that take more than a token to mend. */
const rewrites = [
  { pattern: /\b(struct|union)\s+(\w+)\s*(<[\w\s,]*>)/g, meant: "$1$3 $2" },
  { pattern: /\bimport\s+['‘“<]([^'’”>]*)['’”>]/g, meant: 'import "$1"' },
  { pattern: /\b(\w+(?:::\w+)*)\s*\[\s*\]/g, meant: "vector<$1>" },
  { pattern: /\b(\w+(?:::\w+)*)\s*\[(\d+)\]/g, meant: "array<$1, $2>" },
  { pattern: /\b(\w+(?:::\w+)*(?:<[^;()]*>)?)\?/g, meant: "optional<$1>" },
];

/** The one that leaves the fewest errors, if any mends this one. */
export function syntaxFix(text: string, problem: Diagnostic, isType: (name: string) => boolean) {
  // A mended heading may bring the body's errors to light, so these are not judged by a count.
  const [habit] = habitsAt(text, problem);
  if (habit) return habit;
  const { file } = problem;
  const tokens = tokenize(file, text);
  const index = tokens.findIndex(({ at }) => comparePositions(at.start, problem.start) === 0);
  // Only the item in question is parsed again, however long the file is.
  const offsetOf = offsetsIn(text);
  const first = tokens.findLast(({ kind }, at) => at < index && keywords.includes(kind));
  const next = tokens.find(({ kind }, at) => at > index && keywords.includes(kind));
  const start = first ? offsetOf(first.at.start) : 0;
  const tail = next ? text.length - offsetOf(next.at.start) : 0;
  if (text.length - tail - start > maxItemLength) return undefined;
  const errorsIn = (source: string) => {
    const problems = new Problems();
    parseFile(file, source.slice(start, source.length - tail), problems);
    return problems.list().length;
  };
  let best: Fix | undefined;
  let fewest = errorsIn(text);
  for (const guess of tokenGuesses(tokens, index, isType)) {
    const left = errorsIn(edited(text, guess.edits));
    if (left < fewest) [best, fewest] = [guess, left];
  }
  return best;
}

function habitsAt(text: string, { file, start: { line, column } }: Diagnostic): Fix[] {
  const [written = ""] = text.slice(offsetsIn(text)({ line, column: 1 })).split(/[\r\n]/, 1);
  if (written.length > 1000) return [];
  return rewrites.flatMap(({ pattern, meant }) =>
    [...written.matchAll(pattern)].flatMap(({ 0: found, index }) => {
      const [start, end] = [index + 1, index + 1 + found.length];
      if (column < start || column >= end) return [];
      const at = { file, start: { line, column: start }, end: { line, column: end } };
      const mended = found.replace(pattern, meant);
      return [{ title: `Change to \`${mended}\``, edits: [{ at, text: mended }] }];
    }),
  );
}

function tokenGuesses(tokens: Token[], index: number, isType: (name: string) => boolean): Fix[] {
  const [previous, blamed, next] = [tokens[index - 1], tokens[index], tokens[index + 1]];
  if (!blamed) return [];
  const fix = (title: string, at: Edit["at"], text: string) => ({ title, edits: [{ at, text }] });
  const guesses: Fix[] = [];
  for (const text of replacements.get(blamed.text) ?? []) {
    const spaced = text === "->" && previous?.at.end.column === blamed.at.start.column;
    guesses.push(fix(`Change to \`${text}\``, blamed.at, spaced ? ` ${text}` : text));
  }
  if (previous?.kind === "name" && blamed.kind === "name" && isType(previous.text)) {
    const text = `${blamed.text}: ${previous.text}`;
    guesses.push(fix(`Change to \`${text}\``, spanning(previous.at, blamed.at), text));
  }
  if (previous?.kind === ")" && isType(blamed.text)) {
    guesses.push(fix("Add `->`", before(blamed.at), "-> "));
  }
  if (previous && isType(blamed.text)) guesses.push(fix("Add `:`", after(previous.at), ":"));
  if (blamed.kind === ";" && (previous?.kind === "}" || previous?.kind === ";")) {
    guesses.push(fix("Remove `;`", blamed.at, ""));
  }
  // What is left off the end of a line is blamed on the token before it.
  const endsLine = next?.at.start.line !== blamed.at.end.line;
  for (const text of [";", ",", ">", ")", ");"]) {
    if (endsLine) guesses.push(fix(`Add \`${text}\``, after(blamed.at), text));
    if (previous) guesses.push(fix(`Add \`${text}\``, after(previous.at), text));
  }
  guesses.push(fix("Add `}`", after(blamed.at), "\n}"));
  return guesses;
}
