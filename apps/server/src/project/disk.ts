// Single files on disk. Nothing here follows a symbolic link.

import { createHash, randomBytes } from "node:crypto";
import { constants, type Stats } from "node:fs";
import { lstat, open, readFile, rename, rm, rmdir } from "node:fs/promises";
import { dirname, join } from "node:path";
import { errorCode } from "@ambience/basics";
import type { Diagnostic } from "@ambience/lidl-lang";
import type { StoredFile } from "@ambience/studio-api";
import { maxFileBytes, mebibytes } from "./limits.ts";
import { decodeText, type TextStyle, unreadable } from "./text.ts";

export type DiskFile =
  { stored: StoredFile; style: TextStyle; mode: number; size: number } | { problem: Diagnostic };

export function revisionOf(bytes: Uint8Array | string): string {
  return createHash("sha256").update(bytes).digest("hex").slice(0, 32);
}

export async function lstatIfPresent(path: string): Promise<Stats | undefined> {
  try {
    return await lstat(path);
  } catch (error) {
    if (errorCode(error) === "ENOENT" || errorCode(error) === "ENOTDIR") return undefined;
    throw error;
  }
}

export function linkProblem(path: string): Diagnostic {
  const message = `${path} is a symbolic link, and a project's links are not followed`;
  return unreadable(path, message, "Replace it with a copy of what it points at.");
}

/** The first symbolic link on the way from `root` to `path`, which uses `/`. */
export async function firstLink(root: string, path: string): Promise<string | undefined> {
  const parts = path.split("/");
  for (let depth = 1; depth <= parts.length; depth++) {
    const prefix = parts.slice(0, depth).join("/");
    if ((await lstatIfPresent(join(root, prefix)))?.isSymbolicLink()) return prefix;
  }
  return undefined;
}

/** The folders above it must be known not to be links. */
export function readBytes(root: string, path: string): Promise<Buffer> {
  return readFile(join(root, path), { flag: constants.O_RDONLY | constants.O_NOFOLLOW });
}

/** Removes the folders that a file has left empty, but not those at the project's top. */
export async function pruneFoldersAbove(root: string, path: string): Promise<void> {
  // `rmdir` refuses a folder that holds anything.
  for (let folder = dirname(path); dirname(folder) !== "."; folder = dirname(folder)) {
    await rmdir(join(root, folder)).catch(() => {});
  }
}

/** Undefined when there is no such file. The folders above it must be known not to be links. */
export async function readTextFile(root: string, path: string): Promise<DiskFile | undefined> {
  const problem = (message: string, hint: string) => ({ problem: unreadable(path, message, hint) });
  try {
    const stats = await lstatIfPresent(join(root, path));
    if (stats === undefined) return undefined;
    if (stats.isSymbolicLink()) return { problem: linkProblem(path) };
    if (!stats.isFile()) return problem("this is not a regular file", "Rename or remove it.");
    if (stats.size > maxFileBytes) {
      return problem(`this file is over the limit of ${mebibytes(maxFileBytes)}`, "Split it.");
    }
    const bytes = await readBytes(root, path);
    const decoded = decodeText(path, bytes);
    if ("problem" in decoded) return decoded;
    const stored = { path, text: decoded.text, revision: revisionOf(bytes) };
    return { stored, style: decoded.style, mode: stats.mode & 0o777, size: bytes.length };
  } catch (error) {
    if (errorCode(error) === "ENOENT") return undefined;
    return problem(`this file cannot be read (${errorCode(error)})`, "Check its permissions.");
  }
}

/** Makes a rename in it outlast a power cut. Windows cannot, and need not. */
export async function syncFolder(folder: string): Promise<void> {
  const handle = await open(folder, "r").catch(() => undefined);
  await handle?.sync().catch(() => {});
  await handle?.close();
}

/**
 * Replaces `file` in one step, so a crash leaves the old bytes or the new. `stillWanted` is asked
 * after the slow part, just before the swap, and its answer is returned.
 */
export async function replaceFile(
  file: string,
  bytes: Uint8Array,
  mode?: number,
  stillWanted = async () => true,
): Promise<boolean> {
  const temporary = join(dirname(file), `.${randomBytes(6).toString("hex")}.saving`);
  try {
    const handle = await open(temporary, "wx", mode);
    try {
      if (mode !== undefined) await handle.chmod(mode);
      await handle.writeFile(bytes);
      await handle.sync();
    } finally {
      await handle.close();
    }
    const wanted = await stillWanted();
    if (!wanted) return false;
    await rename(temporary, file);
    await syncFolder(dirname(file));
    return true;
  } finally {
    await rm(temporary, { force: true });
  }
}
