import { folderOf, foldersAbove } from "./paths.ts";

export interface Row {
  path: string;
  isFolder: boolean;
  /** From 1. */
  level: number;
}

const byName = new Intl.Collator("en", { numeric: true }).compare;

/** The rows that show, each folder's subfolders before its files. */
export function rowsOf(
  files: string[],
  emptyFolders: string[],
  closed: ReadonlySet<string>,
): Row[] {
  const folders = new Set([...[...files, ...emptyFolders].flatMap(foldersAbove), ...emptyFolders]);
  const children = new Map<string, string[]>();
  for (const path of new Set([...[...folders].sort(byName), ...files.toSorted(byName)])) {
    const siblings = children.get(folderOf(path)) ?? [];
    siblings.push(path);
    children.set(folderOf(path), siblings);
  }
  const under = (folder: string, level: number): Row[] =>
    (children.get(folder) ?? []).flatMap((path) => [
      { path, isFolder: folders.has(path), level },
      ...(closed.has(path) ? [] : under(path, level + 1)),
    ]);
  return under("", 1);
}
