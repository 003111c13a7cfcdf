// The server names every document by an absolute path with `/`, as lidl's imports do.

import { fileURLToPath, pathToFileURL } from "node:url";
import { slashed } from "../arguments/paths.ts";

/** A buffer that was never saved gets a path that no file has. */
export function pathOf(uri: string, languageId?: string): string {
  try {
    return slashed(fileURLToPath(uri));
  } catch {
    return `/${encodeURIComponent(uri)}${languageId === "lidl" ? ".lidl" : ""}`;
  }
}

export const fileUri = (path: string) => pathToFileURL(path).href;
