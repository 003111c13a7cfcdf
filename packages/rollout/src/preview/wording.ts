import type { NodeDifference } from "../change-types.ts";

/** Past this, a list only says how many more there are. */
const MOST_NAMED = 8;

/** "a", "a and b", "a, b and c". */
export function listed(names: readonly string[]): string {
  const rest = names.length - MOST_NAMED + 1;
  const shown = rest > 1 ? [...names.slice(0, MOST_NAMED - 1), `${rest} more`] : names;
  return shown.length > 1 ? `${shown.slice(0, -1).join(", ")} and ${shown.at(-1)}` : shown.join("");
}

/** The names, and then the words for one of them or for several. */
export function they(names: readonly string[], one: string, several: string): string {
  return `${listed(names)} ${names.length === 1 ? one : several}`;
}

/** How the drawing's node differs from the release's, as a sentence. */
export function describeDifference({ node, status, parts, hostDiffers }: NodeDifference): string {
  if (status === "added") return `${node} is in the drawing, and not in the release.`;
  if (status === "removed") return `${node} is in the release, and no longer in the drawing.`;
  if (status === "differs") {
    return `${node} differs from the drawing in its ${listed(parts)}.`;
  }
  return hostDiffers
    ? `${node} has the image of the drawing, but other neighbours, exports or imports.`
    : `${node} is as drawn.`;
}
