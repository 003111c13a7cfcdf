import { readdir, stat } from "node:fs/promises";
import { basename, join } from "node:path";
import { errorCode } from "@ambience/basics";
import type { Diagnostic } from "@ambience/lidl-lang";
import { intendedPath } from "@ambience/manifest-model";
import type { Asset, StoredFile } from "@ambience/studio-api";
import { isAssetPath, isFilePath, isFolderPath } from "@ambience/studio-api";
import { Refusal } from "../refusal.ts";
import { linkProblem, lstatIfPresent, readTextFile } from "./disk.ts";
import { maxEntries, refuseOverLimits } from "./limits.ts";
import { unreadable } from "./text.ts";

export interface FolderContents {
  /** In path order. */
  files: StoredFile[];
  assets: Asset[];
  unreadable: Diagnostic[];
  /** Of `files`. */
  bytes: number;
}

async function describeAssets(root: string, paths: string[]): Promise<Asset[]> {
  const found = await Promise.all(
    paths.sort().map(async (path) => {
      const stats = await lstatIfPresent(join(root, path));
      return stats ? { path, size: stats.size, revision: `${stats.size}-${stats.ctimeMs}` } : [];
    }),
  );
  return found.flat();
}

export async function scanFolder(root: string): Promise<FolderContents> {
  const { paths, assetPaths, problems } = await findFiles(root);
  const assets = await describeAssets(root, assetPaths);
  const contents: FolderContents = { files: [], assets, unreadable: problems, bytes: 0 };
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

async function findFiles(root: string) {
  const paths: string[] = [];
  const assetPaths: string[] = [];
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
    const names = new Set(entries.map(({ name }) => name));
    for (const entry of entries) {
      const path = folder === "" ? entry.name : `${folder}/${entry.name}`;
      const meant = entry.isDirectory() ? intendedFolder(path) : intendedPath(path);
      // Beside a file of the right name, it is only a copy.
      if (meant && !names.has(basename(meant))) {
        const message = "Ambience does not read this, because of how its name is spelled";
        problems.push(unreadable(path, message, `Rename it to ${meant}.`));
      } else if (isFilePath(path) && !entry.isDirectory()) paths.push(path);
      else if (isAssetPath(path) && entry.isFile()) assetPaths.push(path);
      else if (!isFolderPath(path)) continue;
      else if (entry.isDirectory()) folders.push(path);
      else if (entry.isSymbolicLink() && (await isFolder(join(root, path)))) {
        problems.push(linkProblem(path));
      }
    }
  }
  return { paths, assetPaths, problems };
}

function intendedFolder(path: string): string | undefined {
  return /^(interfaces|services|tests)$/i.test(path) ? path.toLowerCase() : undefined;
}

export function isFolder(path: string): Promise<boolean> {
  return stat(path).then(
    (stats) => stats.isDirectory(),
    () => false,
  );
}
