import type { Type } from "./types.ts";

/** A type as lidl spells it, fully qualified. */
export function typeName(type: Type): string {
  switch (type.kind) {
    case "string":
    case "void":
      return type.kind;
    case "optional":
      return `optional<${typeName(type.value)}>`;
    case "vector":
      return `vector<${typeName(type.element)}>`;
    case "array":
      return `array<${typeName(type.element)}, ${type.length}>`;
    case "ptr":
      return `ptr<${typeName(type.target)}>`;
    default:
      return type.name;
  }
}

/**
 * FNV-1a over the UTF-8 bytes, then MurmurHash3's finaliser, so that any few bits of the result are
 * usable on their own. It travels on the wire: it must never change.
 */
export function hashName(text: string): number {
  let hash = 0x811c9dc5;
  for (const byte of new TextEncoder().encode(text)) hash = Math.imul(hash ^ byte, 0x01000193);
  hash = Math.imul(hash ^ (hash >>> 16), 0x85ebca6b);
  hash = Math.imul(hash ^ (hash >>> 13), 0xc2b2ae35);
  return (hash ^ (hash >>> 16)) >>> 0;
}

/** Comparing two names costs the product of their lengths. One search spends this much at most. */
const searchBudget = 1_000_000;

/** The candidate that `name` most likely misspells, if any is close. Ties go to the earliest. */
export function nearest(name: string, candidates: Iterable<string>): string | undefined {
  let budget = searchBudget;
  let best: string | undefined;
  let allowed = Math.floor((name.length + 1) / 3);
  for (const candidate of candidates) {
    if (Math.abs(candidate.length - name.length) > allowed) continue;
    if (candidate === name) return candidate;
    budget -= name.length * candidate.length;
    if (budget < 0) break;
    const distance = editDistance(name.toLowerCase(), candidate.toLowerCase());
    if (distance > allowed) continue;
    best = candidate;
    allowed = Math.max(0, distance - 1);
  }
  return best;
}

/** Insertions, deletions, replacements and swaps of two neighbours each count as one. */
function editDistance(from: string, to: string): number {
  const at = (row: number[], index: number) => row[index] ?? Number.POSITIVE_INFINITY;
  let older: number[] = [];
  let previous = Array.from({ length: to.length + 1 }, (_, index) => index);
  for (let i = 0; i < from.length; i++) {
    const row = [i + 1];
    for (let j = 0; j < to.length; j++) {
      const replaced = at(previous, j) + (from[i] === to[j] ? 0 : 1);
      const cost = Math.min(replaced, at(previous, j + 1) + 1, at(row, j) + 1);
      const swapped = from[i] === to[j - 1] && from[i - 1] === to[j];
      row.push(swapped ? Math.min(cost, at(older, j - 1) + 1) : cost);
    }
    [older, previous] = [previous, row];
  }
  return at(previous, to.length);
}

export function didYouMean(name: string | undefined): string | undefined {
  return name === undefined ? undefined : `did you mean \`${name}\`?`;
}

/** Keeps a message short, however long the user's text is. */
export function abbreviate(text: string): string {
  return text.length > 60 ? `${text.slice(0, 57)}...` : text;
}

export const words = (text: string): ReadonlySet<string> => new Set(text.trim().split(/\s+/));
