import { readdir, stat } from "node:fs/promises";
import { join } from "node:path";
import type { Diagnostic } from "@ambience/lidl-lang";
import type { StoredFile } from "@ambience/studio-api";
import { Refusal } from "../refusal.ts";
import { errorCode, linkProblem, readTextFile } from "./disk.ts";
import { maxEntries, maxFiles, maxProjectBytes, mebibytes } from "./limits.ts";
import { isFilePath, isFolderPath } from "./paths.ts";
import { unreadable } from "./text.ts";

export interface FolderContents {
  /** In path order. */
  files: StoredFile[];
  unreadable: Diagnostic[];
  bytes: number;
}

export function refuseOverLimits(files: number, bytes: number): void {
  if (files > maxFiles) throw new Refusal(413, `A project may have at most ${maxFiles} files.`);
  if (bytes > maxProjectBytes) {
    throw new Refusal(413, `A project's files may total at most ${mebibytes(maxProjectBytes)}.`);
  }
}

export async function scanFolder(root: string): Promise<FolderContents> {
  const { paths, problems } = await findFiles(root);
  const contents: FolderContents = { files: [], unreadable: problems, bytes: 0 };
  for (const path of paths.sort()) {
    refuseOverLimits(paths.length, contents.bytes);
    const file = await readTextFile(root, path);
    if (file === undefined) continue;
    if ("problem" in file) {
      contents.unreadable.push(file.problem);
    } else {
      contents.files.push(file.stored);
      contents.bytes += file.size;
    }
  }
  refuseOverLimits(paths.length, contents.bytes);
  return contents;
}

async function findFiles(root: string): Promise<{ paths: string[]; problems: Diagnostic[] }> {
  const paths: string[] = [];
  const problems: Diagnostic[] = [];
  const folders = [""];
  let entriesSeen = 0;
  for (const folder of folders) {
    const entries = await readdir(join(root, folder), { withFileTypes: true }).catch((error) => {
      const message = `this folder cannot be read (${errorCode(error)})`;
      if (errorCode(error) !== "ENOENT") {
        problems.push(unreadable(folder || ".", message, "Check its permissions."));
      }
      return [];
    });
    entriesSeen += entries.length;
    if (entriesSeen > maxEntries) {
      throw new Refusal(413, `A project's folders may hold at most ${maxEntries} entries.`);
    }
    for (const entry of entries) {
      const path = folder === "" ? entry.name : `${folder}/${entry.name}`;
      if (isFilePath(path) && !entry.isDirectory()) paths.push(path);
      else if (!isFolderPath(path)) continue;
      else if (entry.isDirectory()) folders.push(path);
      else if (entry.isSymbolicLink() && (await isFolder(join(root, path)))) {
        problems.push(linkProblem(path));
      }
    }
  }
  return { paths, problems };
}

export function isFolder(path: string): Promise<boolean> {
  return stat(path).then(
    (stats) => stats.isDirectory(),
    () => false,
  );
}
