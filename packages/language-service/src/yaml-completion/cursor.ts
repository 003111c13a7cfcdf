// Where a cursor stands in YAML that may be half typed. A marker takes the place of the word at
// the cursor, the line is finished in the likeliest way, and the parser says where the marker went.

import * as yaml from "yaml";

export type Path = (string | number)[];

export interface Cursor {
  /** The whole file, as maps, arrays and strings. */
  data: unknown;
  /** To the map that the word is a key of, or else to the word. */
  path: Path;
  isKey: boolean;
  /** Nothing on its line tells a key from a value or a list's item. */
  isAlone: boolean;
  isInFlow: boolean;
  /** The word is part of a longer scalar, as `u8` is of `vector<u8>`. */
  isPartial: boolean;
  hasColon: boolean;
  /** The word begins an item of a list, and its `- ` is not there yet. */
  lacksDash: boolean;
  start: number;
  end: number;
}

export const marker = "\u{e000}";
const maxCharacters = 2_000_000;

const parse = (text: string) =>
  yaml.parseDocument(text, {
    schema: "failsafe",
    merge: true,
    uniqueKeys: false,
    prettyErrors: false,
  });

function dataOf(document: yaml.Document): unknown {
  try {
    return document.toJS({ mapAsMap: true });
  } catch {
    // An alias or a merge is half typed, or expands too far.
    return undefined;
  }
}

export const looseData = (text: string) => dataOf(parse(text.slice(0, maxCharacters)));

/** What would close the quote and the brackets that a line leaves open. */
function closersOf(line: string): string {
  const closers: string[] = [];
  for (const [token] of line.matchAll(/"[^"]*"|'[^']*'|["'[\]{}]/g)) {
    const closer = { "[": "]", "{": "}", '"': '"', "'": "'" }[token];
    if (closer) closers.unshift(closer);
    else if (token === closers[0]) closers.shift();
  }
  return closers.join("");
}

function find(document: yaml.Document) {
  let found: Pick<Cursor, "path" | "isKey" | "isInFlow" | "isPartial"> | undefined;
  yaml.visit(document, {
    Scalar(role, node, ancestors) {
      if (!String(node.value).includes(marker)) return;
      const path = ancestors.flatMap((ancestor, index): Path => {
        const child = ancestors[index + 1] ?? node;
        if (yaml.isSeq(ancestor)) return [ancestor.items.indexOf(child)];
        return yaml.isPair(ancestor) && ancestor.value === child ? [String(ancestor.key)] : [];
      });
      const isInFlow = ancestors.some((each) => yaml.isCollection(each) && each.flow);
      found = { path, isKey: role === "key", isInFlow, isPartial: node.value !== marker };
      return yaml.visit.BREAK;
    },
  });
  return found;
}

export function cursorAt(text: string, offset: number): Cursor | undefined {
  if (text.length > maxCharacters) return undefined;
  const lineStart = text.slice(0, offset).lastIndexOf("\n") + 1;
  const lineEnd = offset + text.slice(offset).search(/[\r\n]|$/);
  const words = text.slice(lineStart, lineEnd).matchAll(/\w(?:[\w.-]|::)*/g);
  const word = [...words].findLast(({ index }) => lineStart + index <= offset);
  const isInWord = word && lineStart + word.index + word[0].length >= offset;
  const start = isInWord ? lineStart + word.index : offset;
  const end = isInWord ? start + word[0].length : offset;

  const before = text.slice(lineStart, start);
  const after = text.slice(end, lineEnd).replace(/(^|\s)#.*/, "");
  const isAlone = /^[\s-]*$/.test(before) && after.trim() === "";
  const line = `${before}${marker}${isAlone ? ":" : after}`;
  const guesses = isAlone ? [line, `${before}- ${marker}:`] : [line, line + closersOf(line)];

  let best: { document: yaml.Document; guess: string } | undefined;
  for (const guess of new Set(guesses)) {
    if (best?.document.errors.length === 0) break;
    const document = parse(text.slice(0, lineStart) + guess + text.slice(lineEnd));
    if (!best || document.errors.length < best.document.errors.length) best = { document, guess };
  }
  const found = best && find(best.document);
  if (!best || !found) return undefined;
  const hasColon = /^["']?\s*:/.test(after);
  const lacksDash = isAlone && best.guess !== line;
  return { ...found, data: dataOf(best.document), isAlone, hasColon, lacksDash, start, end };
}
