import { diffIndices } from "node-diff3";

/** A file's text, or null where the file does not exist. */
export type Text = string | null;

export interface Overlap {
  mine: string;
  theirs: string;
}

/** Merged text, broken by the places that both sides changed in different ways. */
export type Merge = (string | Overlap)[];

/** `lines` take the place of those from `start` up to `end`, counted from 0. */
export interface LineEdit {
  start: number;
  end: number;
  lines: string[];
}

type Hunk = LineEdit & { side: keyof Overlap };

/** Past this, all from the first changed line to the last counts as one edit. */
const maxDiffCells = 2000 * 2000;

export const linesOf = (text: string): string[] => text.match(/[^\n]*\n|[^\n]+/g) ?? [];

export function diffLines(baseText: string, text: string): LineEdit[] {
  const base = linesOf(baseText);
  const lines = linesOf(text);
  // The diff is quadratic in repeated lines, so it is spared the ends that did not change.
  const shorter = Math.min(base.length, lines.length);
  let head = 0;
  while (head < shorter && base[head] === lines[head]) head++;
  let tail = 0;
  while (head + tail < shorter && base.at(-1 - tail) === lines.at(-1 - tail)) tail++;
  const middle = (all: string[]) => all.slice(head, all.length - tail);

  if (middle(base).length * middle(lines).length > maxDiffCells) {
    return [{ start: head, end: base.length - tail, lines: middle(lines) }];
  }
  return diffIndices(middle(base), middle(lines)).map(({ buffer1, buffer2Content }) => ({
    start: head + buffer1[0],
    end: head + buffer1[0] + buffer1[1],
    lines: buffer2Content,
  }));
}

/**
 * Merges two edits of `baseText` line by line. Unlike diff3, it lets edits of neighbouring lines
 * pass, since a manifest has one entry a line.
 */
export function mergeLines(baseText: string, mine: string, theirs: string): Merge {
  const base = linesOf(baseText);
  const hunksOf = (side: Hunk["side"], text: string) =>
    diffLines(baseText, text).map((edit) => ({ ...edit, side }));
  const hunks = [...hunksOf("mine", mine), ...hunksOf("theirs", theirs)].sort(
    (a, b) => a.start - b.start || a.end - b.end,
  );

  const regions: { start: number; end: number; hunks: Hunk[] }[] = [];
  for (const hunk of hunks) {
    const last = regions.at(-1);
    // Two insertions at one place overlap too, as nothing says which comes first.
    if (last && (hunk.start < last.end || hunk.end === last.start)) {
      last.end = Math.max(last.end, hunk.end);
      last.hunks.push(hunk);
    } else {
      regions.push({ start: hunk.start, end: hunk.end, hunks: [hunk] });
    }
  }

  const between = (start: number, end?: number) => base.slice(start, end).join("");
  const merge: Merge = [];
  let done = 0;
  for (const region of regions) {
    const version = (side: Hunk["side"]) => {
      let text = "";
      let line = region.start;
      for (const hunk of region.hunks.filter((each) => each.side === side)) {
        text += between(line, hunk.start) + hunk.lines.join("");
        line = hunk.end;
      }
      return text + between(line, region.end);
    };
    const overlap = { mine: version("mine"), theirs: version("theirs") };
    const original = between(region.start, region.end);
    merge.push(between(done, region.start));
    if (overlap.mine === original) merge.push(overlap.theirs);
    else if (overlap.theirs === original || overlap.theirs === overlap.mine)
      merge.push(overlap.mine);
    else merge.push(overlap);
    done = region.end;
  }
  return [...merge, between(done)];
}

/** The text with both edits, or undefined if they overlap. */
export function mergeCleanly(base: Text, mine: Text, theirs: Text): Text | undefined {
  if (mine === base || mine === theirs) return theirs;
  if (theirs === base) return mine;
  if (mine === null || theirs === null) return undefined;
  const merge = mergeLines(base ?? "", mine, theirs);
  return merge.every((part) => typeof part === "string") ? merge.join("") : undefined;
}

export type Choice = keyof Overlap | "both";

/** The text with both edits, and with `choice` wherever they overlap. */
export function mergeChoosing(choice: Choice, base: Text, mine: Text, theirs: Text): Text {
  if (mine === null || theirs === null) return { mine, theirs, both: mine ?? theirs }[choice];
  const choose = (overlap: Overlap) =>
    choice === "both" ? overlap.mine.replace(/[^\n]$/, "$&\n") + overlap.theirs : overlap[choice];
  return mergeLines(base ?? "", mine, theirs)
    .map((part) => (typeof part === "string" ? part : choose(part)))
    .join("");
}
