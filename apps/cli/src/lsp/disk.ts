import { readdirSync, readFileSync, statSync } from "node:fs";
import { posix } from "node:path";
import { decodeText, maxFileBytes } from "@ambience/server/project";

/** Folders that one search for lidl files looks in. */
const maxFolders = 2000;

/** Empty for a folder that is missing or closed to us. */
export function entriesOf(folder: string) {
  try {
    return readdirSync(folder, { withFileTypes: true });
  } catch {
    return [];
  }
}

/** An import may be any text, so a path that cannot even be looked up is only missing. */
export function readText(path: string) {
  try {
    const stats = statSync(path);
    if (!stats.isFile() || stats.size > maxFileBytes) return undefined;
    return decodeText(path, readFileSync(path));
  } catch {
    return undefined;
  }
}

export function lidlFilesIn(folder: string): string[] {
  return entriesOf(folder)
    .filter(({ name }) => name.endsWith(".lidl"))
    .map(({ name }) => posix.join(folder, name));
}

/** `root` and what is below it, nearest first. */
export function foldersUnder(root: string): string[] {
  const folders = [root];
  for (const folder of folders) {
    for (const entry of entriesOf(folder)) {
      if (folders.length >= maxFolders) return folders;
      const isSkipped = entry.name.startsWith(".") || entry.name === "node_modules";
      if (entry.isDirectory() && !isSkipped) folders.push(posix.join(folder, entry.name));
    }
  }
  return folders;
}
