import { statSync } from "node:fs";
import { sep } from "node:path";

export function slashed(path: string): string {
  return path.replaceAll(sep, "/");
}

/** An import may be any text, so a path that cannot even be looked up is only missing. */
export function statOf(path: string) {
  try {
    return statSync(path);
  } catch {
    return undefined;
  }
}
