import { createHash } from "node:crypto";
import { homedir } from "node:os";
import { isAbsolute, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";

/** Something is missing from this machine. The message says what to do about it. */
export class SetupError extends Error {
  override readonly name = "SetupError";
}

export interface SetupOptions {
  /** Hears one line for each step of an installation, and nothing if all is in place. */
  onProgress?: (message: string) => void;
}

/** The folder of the Dockerfile, the package lists and the runtime's sources. */
export const recipeDirectory = fileURLToPath(new URL("..", import.meta.url));

/** Where this user's toolchain, emulator and build cache live. */
export function cacheDirectory(): string {
  const { AMBIENCE_CACHE, XDG_CACHE_HOME, LOCALAPPDATA } = process.env;
  if (AMBIENCE_CACHE) return resolve(AMBIENCE_CACHE);
  if (XDG_CACHE_HOME && isAbsolute(XDG_CACHE_HOME)) return join(XDG_CACHE_HOME, "ambience");
  if (process.platform === "darwin") return join(homedir(), "Library", "Caches", "ambience");
  if (process.platform === "win32" && LOCALAPPDATA) return join(LOCALAPPDATA, "ambience");
  return join(homedir(), ".cache", "ambience");
}

export function shortHash(parts: readonly string[]): string {
  return createHash("sha256").update(JSON.stringify(parts)).digest("hex").slice(0, 12);
}
