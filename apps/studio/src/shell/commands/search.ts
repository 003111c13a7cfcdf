import { sum } from "@ambience/basics";
import type { Position } from "@ambience/lidl-lang";
import type { ProjectFiles } from "@ambience/manifest-model";

/** Lower is better: the whole title, its start, the start of a word, or anywhere. */
function rankOf(title: string, word: string): number {
  const at = title.indexOf(word);
  if (at < 0) return Number.POSITIVE_INFINITY;
  if (at === 0) return title === word ? 0 : 1;
  return title.split(/[^\p{L}\d]+/u).some((each) => each.startsWith(word)) ? 2 : 3;
}

/** Those whose title holds every word of the query, in any order and case, best first. */
export function matching<T extends { title: string }>(candidates: T[], query: string): T[] {
  const words = query.toLowerCase().split(/\s+/).filter(Boolean);
  return candidates
    .map((candidate) => {
      const title = candidate.title.toLowerCase();
      return { candidate, rank: sum(words.map((word) => rankOf(title, word))) };
    })
    .filter(({ rank }) => Number.isFinite(rank))
    .sort((a, b) => a.rank - b.rank)
    .map(({ candidate }) => candidate);
}

export interface TextHit extends Position {
  path: string;
  excerpt: string;
}

/** The first `limit` lines that hold `query`, in any case. */
export function findText(files: ProjectFiles, query: string, limit: number): TextHit[] {
  const pattern = new RegExp(query.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"), "i");
  const hits: TextHit[] = [];
  for (const [path, text] of files) {
    if (!pattern.test(text)) continue;
    for (const [index, line] of text.split("\n").entries()) {
      const at = line.search(pattern);
      if (at < 0) continue;
      const from = Math.max(0, at - 30);
      const excerpt = (from > 0 ? "…" : "") + line.slice(from, at + 120).trim();
      if (hits.push({ path, line: index + 1, column: at + 1, excerpt }) === limit) return hits;
    }
  }
  return hits;
}
