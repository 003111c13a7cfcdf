// Which tokens start a line, and how far in. Comments are fitted around them afterwards.

import type { Token } from "../syntax/tokens.ts";

export const indentation = "    ";
const lineWidth = 100;

export interface Place {
  /** It starts an item or member on a new line, closes a list on one, or does neither. */
  role: "starts" | "closes" | "continues";
  /** Its indentation, should it be first on a line. */
  depth: number;
  /** It is outside every pair of braces. */
  inHeading?: boolean;
}

const lists: Record<string, { separators: string[]; closer: string }> = {
  "{": { separators: [";", ","], closer: "}" },
  "(": { separators: [","], closer: ")" },
};

/** A place for each token that is not a comment. The syntax must be right. */
export function placeTokens(tokens: Token[]): Map<Token, Place> {
  const places = new Map<Token, Place>();
  const code = tokens.filter(({ kind }) => kind !== "comment");
  const isEmpty = new Set(tokens.filter((_, i) => /^[})]$/.test(tokens[i + 1]?.kind ?? "")));

  /** An item, a member or a parameter. It holds at most one list of its own. */
  function placeElement(element: Token[], depth: number, isOwnLine: boolean): void {
    const inHeading = depth === 0;
    for (const [index, token] of element.entries()) {
      const role = index === 0 && isOwnLine ? "starts" : "continues";
      const isFlush = index === 0 || token.kind === "{";
      places.set(token, { role, depth: isFlush ? depth : depth + 1, inHeading });
    }
    const from = element.findIndex(({ kind }) => Object.hasOwn(lists, kind));
    const opener = element[from];
    const list = opener && lists[opener.kind];
    const to = element.findLastIndex(({ kind }) => kind === list?.closer);
    const closer = element[to];
    if (!list || !closer) return;

    const wasBroken = opener.at.start.line !== closer.at.start.line;
    const isLong = indentation.length * depth + widthOf(element) > lineWidth;
    const isBroken = !isEmpty.has(opener) && (wasBroken || isLong);
    // The members of an enum may share lines, if that is how they were written.
    const mayShare = element[0]?.kind === "enum" && wasBroken;
    let previous = opener;
    for (const inner of split(element.slice(from + 1, to), list.separators)) {
      const shares = mayShare && previous !== opener && onOneLine(previous, inner[0]);
      placeElement(inner, depth + 1, isBroken && !shares);
      previous = inner.at(-1) ?? previous;
    }
    places.set(closer, { role: isBroken ? "closes" : "continues", depth });
  }

  for (const item of split(code, [";", "}"])) placeElement(item, 0, true);
  return places;
}

function onOneLine(left: Token, right: Token | undefined): boolean {
  return left.at.start.line === right?.at.start.line;
}

/** Each part ends with a token of `ends` that is outside all brackets, or else with the input. */
function split(tokens: Token[], ends: string[]): Token[][] {
  const parts: Token[][] = [[]];
  let depth = 0;
  for (const token of tokens) {
    parts.at(-1)?.push(token);
    if (["{", "(", "<"].includes(token.kind)) depth++;
    if (["}", ")", ">"].includes(token.kind)) depth--;
    if (depth === 0 && ends.includes(token.kind)) parts.push([]);
  }
  return parts.filter((part) => part.length > 0);
}

/** On one line, and without comments. */
function widthOf(tokens: Token[]): number {
  return tokens.reduce((width, token, index) => {
    const before = tokens[index - 1];
    return width + token.text.length + (before ? gapBetween(before, token).length : 0);
  }, 0);
}

/** What parts two tokens on one line. */
export function gapBetween(left: Token, right: Token, place?: Place): string {
  if (right.kind === "comment") return " ";
  // `service pump : meter`, but `litres: f32`.
  if (right.kind === ":") return place?.inHeading ? " " : "";
  if (left.kind === "{" && right.kind === "}") return "";
  const hugs = ["(", "<", "::"].includes(left.kind) || /^([;,()<>]|::)$/.test(right.kind);
  return hugs ? "" : " ";
}
