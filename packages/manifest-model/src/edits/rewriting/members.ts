// Adds and removes the members of a map or a list, in the style in which it is written.

import type { List, Mapping, Span } from "../../yaml/tree.ts";
import { deletion, insertion, type Source, type Splice } from "./source.ts";

type Collection = Mapping | List;

/** Each member's span, with its anchor, its tag and a block list's dash. */
export function memberSpans(source: Source, node: Collection): Span[] {
  const spans =
    node.kind === "map"
      ? node.own.map(({ key, value }) => ({ start: key.start, end: value.end }))
      : node.items;
  let previous = node.flow ? node.start + 1 : node.start;
  return spans.map(({ start, end }) => {
    const first = source.after(previous, /([\s,]|#[^\r\n]*)*/y) ?? start;
    previous = source.trimmed(end);
    return { start: Math.min(first, start), end: previous };
  });
}

export function removeMembers(
  source: Source,
  node: Collection,
  isRemoved: (index: number) => boolean,
): Splice[] {
  const members = memberSpans(source, node);
  const lastKept = members.findLastIndex((_, index) => !isRemoved(index));
  if (node.flow && lastKept < 0 && source.nextLine(node.start) > node.end) {
    return [deletion(node.start + 1, node.end - 1)];
  }
  const splices = members.flatMap((member, index) =>
    isRemoved(index) ? removeMember(source, member, node.flow, index > lastKept) : [],
  );
  const [kept, last] = [members[lastKept], members.at(-1)];
  const comma = node.flow && kept && kept !== last && commaAfter(source, kept);
  if (comma && last) {
    // The member that becomes the last keeps its comma only if the last one had one too.
    splices.push(deletion(commaAfter(source, last) ? comma.start + 1 : comma.start, comma.end));
  }
  return splices;
}

function removeMember(source: Source, member: Span, flow: boolean, isTail: boolean): Splice[] {
  const { start, end } = member;
  const comma = flow ? commaAfter(source, member) : undefined;
  const nextLine = source.nextLine(end);
  if (source.startsLine(start) && source.endsLine(end)) {
    // A blank line above goes too, if it would set nothing apart.
    const isSpare = isTail || source.after(nextLine, /[ \t]*[\r\n]/y) !== undefined;
    const from = (isSpare && source.blankLineAbove(start)) || source.lineStart(start);
    const strayComma = comma && comma.start >= nextLine ? [deletion(comma.start, comma.end)] : [];
    return [deletion(from, nextLine), ...strayComma];
  }
  return [deletion(start, end), ...(comma ? [deletion(comma.start, comma.end)] : [])];
}

/** With the spaces up to the next member, if that is on the same line. */
function commaAfter(source: Source, member: Span): Span | undefined {
  const start = source.after(member.end, /(\s|#[^\r\n]*)*/y) ?? member.end;
  const end = source.after(start, /,([ \t]+(?=[^\s#\]}]))?/y);
  return end === undefined ? undefined : { start, end };
}

/** After the member at `index`. Each of `additions` is a member, or in a block a line. */
export function addMembers(
  source: Source,
  node: Collection,
  index: number,
  additions: string[],
): Splice[] {
  const member = memberSpans(source, node)[index];
  if (!member) return [];
  if (node.flow && !(source.startsLine(member.start) && source.endsLine(member.end))) {
    return [insertion(member.end, `, ${additions.join(", ")}`)];
  }
  const column = source.column(member.start);
  // Comments that are indented under a member stay with it.
  const deeperComments = new RegExp(`( {${column + 1},}#[^\\r\\n]*(\\r\\n?|\\n))*`, "y");
  const nextLine = source.nextLine(member.end);
  const at = source.after(nextLine, deeperComments) ?? nextLine;
  if (!node.flow) return [insertion(at, source.lines(additions, column))];

  const comma = commaAfter(source, member);
  const hasComma = comma !== undefined && comma.start < at;
  const lines = additions.map((text, i) =>
    hasComma || i < additions.length - 1 ? `${text},` : text,
  );
  return [insertion(member.end, hasComma ? "" : ","), insertion(at, source.lines(lines, column))];
}
