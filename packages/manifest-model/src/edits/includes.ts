// Keeping `#include` right when files move.

import { includedFile, includes } from "../project/service-sources.ts";
import type { ProjectFiles } from "../project/types.ts";

/** `moves` gives new paths by old ones. The result has each text that must change, by its new path. */
export function includesAfter(
  files: ProjectFiles,
  moves: ReadonlyMap<string, string>,
): Map<string, string> {
  const placeOf = (path: string) => moves.get(path) ?? path;
  const changed = new Map<string, string>();
  for (const [path, text] of files) {
    if (!path.startsWith("services/") || /\.(yaml|md)$/.test(path)) continue;
    const from = placeOf(path);
    const after = text.replace(includes, (whole, start: string, written: string) => {
      const file = includedFile(path, written);
      const isBroken = files.has(file) && includedFile(from, written) !== placeOf(file);
      return isBroken ? start + wayTo(placeOf(file), from) : whole;
    });
    if (after !== text) changed.set(from, after);
  }
  return changed;
}

function wayTo(file: string, from: string): string {
  const [up, down] = [from.split("/").slice(0, -1), file.split("/")];
  while (up.length > 0 && up[0] === down[0]) {
    up.shift();
    down.shift();
  }
  return "../".repeat(up.length) + down.join("/");
}
