// Changes only the white space between tokens, so meaning and comments stay by construction.

import { hasErrors } from "../diagnostic.ts";
import { Problems } from "../problems.ts";
import { parseFile } from "../syntax/parse.ts";
import { scan, type Token } from "../syntax/tokens.ts";
import { type Formatted, styledLike } from "./formatted.ts";
import { gapBetween, indentation, type Place, placeTokens } from "./places.ts";

export function formatLidl(file: string, text: string): Formatted {
  const problems = new Problems();
  parseFile(file, text, problems);
  const diagnostics = problems.list();
  if (hasErrors(diagnostics)) return { diagnostics };
  return { text: styledLike(text, print(scan(file, text))) };
}

function print(tokens: Token[]): string {
  const places = placeTokens(tokens);
  const parts: string[] = [];
  let previous: Token | undefined;
  let comments: Token[] = [];

  /** Writes the comments that have gathered, and then the code that they come before. */
  function write(code: Token | undefined, place: Place): void {
    const run = code ? [...comments, code] : comments;
    const breaks = breaksIn(previous, run, place);
    for (const [index, token] of run.entries()) {
      const isInside = token !== code && place.role === "closes";
      const margin = indentation.repeat(place.depth + Number(isInside));
      const count = breaks[index] ?? 0;
      if (previous && count > 0) parts.push("\n".repeat(count), margin);
      else if (previous) parts.push(gapBetween(previous, token, place));
      parts.push(token === code ? token.text : spellComment(token.text, margin));
      previous = token;
    }
    comments = [];
  }

  for (const token of tokens) {
    const place = places.get(token);
    if (place) write(token, place);
    else comments.push(token);
  }
  write(undefined, { role: "continues", depth: 0 });
  return previous ? `${parts.join("")}\n` : "";
}

/** The line ends before each token of a run of comments and the code after them. */
function breaksIn(previous: Token | undefined, run: Token[], { role }: Place): number[] {
  const breaks = run.map((token, index) => {
    const before = run[index - 1] ?? previous;
    if (!before) return 1;
    const touchesComment = before.kind === "comment" || token.kind === "comment";
    if (role === "continues" && !touchesComment) return 0;
    const most = before.kind === "{" || before.kind === "(" ? 1 : 2;
    return Math.min(token.at.start.line - before.at.end.line, most);
  });
  if (role !== "continues" && !breaks.some(Boolean)) {
    // Comments on the code's line go with it, or a doc comment would describe what comes before.
    const line = run.at(-1)?.at.start.line;
    breaks[run.findIndex(({ at }) => at.end.line === line)] = 1;
  }
  if (role === "closes") breaks[run.length - 1] = 1;
  return breaks;
}

/** Only a column of stars is moved: other lines of a comment may be a drawing. */
function spellComment(text: string, margin: string): string {
  const [first = "", ...rest] = text.split("\n").map((line) => line.trimEnd());
  const isStarred = rest.every((line) => line.trimStart().startsWith("*"));
  return [first, ...rest.map((line) => (isStarred ? `${margin} ${line.trimStart()}` : line))].join(
    "\n",
  );
}
