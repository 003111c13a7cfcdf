// The original's files, wherever they are kept. Every path is absolute and uses `/`.

import { topOf } from "@ambience/lidl-lang";
import { limits } from "./limits.ts";
import { Fault, OverLimit } from "./problems.ts";

export interface SourceTree {
  /** The names in a folder, with a `/` after those of folders. None if there is no such folder. */
  list(folder: string): string[];
  /** Nothing if there is no such file. Of a file over `maxBytes`, any more than that will do. */
  read(path: string, maxBytes: number): Uint8Array | undefined;
  /** How messages name a path. */
  show(path: string): string;
}

export function join(folder: string, path: string): string {
  const parts: string[] = [];
  for (const part of (path.startsWith("/") ? path : `${folder}/${path}`).split("/")) {
    if (part === "..") parts.pop();
    else if (part !== "" && part !== ".") parts.push(part);
  }
  return `/${parts.join("/")}`;
}

export const folderOf = (path: string) => join(path, "..");
export const nameOf = (path: string) => path.slice(path.lastIndexOf("/") + 1);

/** The folder, its parent, and so on to the root. */
export function upwardFrom(folder: string): string[] {
  return folder === "/" ? [folder] : [folder, ...upwardFrom(folderOf(folder))];
}

export function pythonFilesIn(tree: SourceTree, folder: string): string[] {
  const names = tree.list(folder).filter((name) => /^[^.].*\.py$/.test(name));
  return names.sort().map((name) => join(folder, name));
}

/** Files that are held in memory, by relative path. */
export function treeOf(files: ReadonlyMap<string, Uint8Array>): SourceTree {
  const folders = new Map<string, Set<string>>();
  const contents = new Map([...files].map(([path, bytes]) => [join("/", path), bytes]));
  for (const file of contents.keys()) {
    for (let path = file, mark = ""; path !== "/"; path = folderOf(path), mark = "/") {
      const names = folders.get(folderOf(path)) ?? new Set();
      folders.set(folderOf(path), names.add(nameOf(path) + mark));
    }
  }
  return {
    list: (folder) => [...(folders.get(folder) ?? [])],
    read: (path) => contents.get(path),
    show: (path) => path.slice(1) || ".",
  };
}

/** The folders that have a Python file with a `deploy(...)` in it. It is a guess, for a menu. */
export function findDeployments(files: ReadonlyMap<string, Uint8Array>): string[] {
  const deploying = [...files].filter(
    ([path, bytes]) =>
      /(?<!(^|\/)\.ambience\/[^/]*)\.py$/.test(path) &&
      /^[ \t]*deploy[ \t]*\(/m.test(new TextDecoder().decode(bytes)),
  );
  return [...new Set(deploying.map(([path]) => folderOf(`/${path}`)))].sort();
}

/** Reads a tree's files as text, within the limits. */
export class Sources {
  readonly tree: SourceTree;
  readonly #texts = new Map<string, string>();
  readonly #listings = new Map<string, Set<string>>();
  #bytes = 0;

  constructor(tree: SourceTree) {
    this.tree = tree;
  }

  list(folder: string): string[] {
    return [...this.#namesIn(folder)];
  }

  has(path: string): boolean {
    return this.#namesIn(folderOf(path)).has(nameOf(path));
  }

  #namesIn(folder: string): Set<string> {
    const names = this.#listings.get(folder) ?? new Set(this.tree.list(folder).sort());
    this.#listings.set(folder, names);
    return names;
  }

  text(path: string): string {
    const text = this.#texts.get(path) ?? this.#read(path);
    this.#texts.set(path, text);
    return text;
  }

  #read(path: string): string {
    const at = topOf(this.tree.show(path));
    const bytes = this.tree.read(path, limits.fileBytes);
    if (!bytes) throw new Fault(at, "unreadable-file", "this file cannot be read");
    if (bytes.length > limits.fileBytes) {
      throw new OverLimit(at, `this file is over the limit of ${limits.fileBytes >> 20} MiB`);
    }
    this.#bytes += bytes.length;
    if (this.#bytes > limits.totalBytes || this.#texts.size >= limits.files) {
      const most = `${limits.files} files and ${limits.totalBytes >> 20} MiB`;
      throw new OverLimit(at, `an import reads at most ${most}`);
    }
    try {
      return new TextDecoder("utf-8", { fatal: true }).decode(bytes).replace(/\r\n?/g, "\n");
    } catch {
      throw new Fault(at, "unreadable-file", "this file is not UTF-8 text", "save it as UTF-8");
    }
  }
}
