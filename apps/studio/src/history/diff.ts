import { diffLines, linesOf } from "../documents/merge.ts";

export interface DiffLine {
  kind: "same" | "removed" | "added" | "gap";
  text: string;
}

const context = 2;

/** The changed lines, each run of them with a little of what surrounds it. */
export function diffOf(before: string, after: string): DiffLine[] {
  const old = linesOf(before);
  const as = (kind: DiffLine["kind"], lines: string[]) =>
    lines.map((line) => ({ kind, text: line.replace(/\n$/, "") }));
  const unchanged = (start: number, end: number, head: number, tail: number) =>
    end - start <= head + tail + 1
      ? as("same", old.slice(start, end))
      : [
          ...as("same", old.slice(start, start + head)),
          ...as("gap", [`${end - start - head - tail} unchanged lines`]),
          ...as("same", old.slice(end - tail, end)),
        ];
  const edits = diffLines(before, after);
  return edits.flatMap(({ start, end, lines }, index) => [
    ...unchanged(edits[index - 1]?.end ?? 0, start, index === 0 ? 0 : context, context),
    ...as("removed", old.slice(start, end)),
    ...as("added", lines),
    ...(index === edits.length - 1 ? unchanged(end, old.length, context, 0) : []),
  ]);
}
