// Where a module's file and its imports are. The original leaves that to CMake, which is not read.

import { limits } from "../limits.ts";
import type { Budget } from "../problems.ts";
import type { Text } from "../python/values.ts";
import { folderOf, join, nameOf, type Sources, upwardFrom } from "../sources.ts";

const extension = /\.(lidl|yaml)$/;

export interface Surroundings {
  sources: Sources;
  /** The deployment's. */
  folder: string;
  /** As given with `-I`. */
  searchPaths: string[];
  /** The path of each Python file, by the name that messages give it. */
  paths: ReadonlyMap<string, string>;
  /** The path of every LidlModule, used or not. */
  modules: Text[];
  budget: Budget;
}

export class LidlSearch {
  readonly #around: Surroundings;
  /** The folders that `//` turned out to stand for. */
  readonly #roots = new Set<string>();
  readonly #moduleFolders: string[];
  #belowRoots?: string[];

  constructor(around: Surroundings) {
    this.#around = around;
    const found = around.modules.flatMap((path) => this.#asWritten(path) ?? []);
    this.#moduleFolders = [...new Set(found.map(folderOf))];
  }

  /** The original never opens the file, so a stale folder goes unnoticed there. */
  module(path: Text): string | undefined {
    const folders = [...this.#around.searchPaths, ...this.#moduleFolders];
    return this.#asWritten(path) ?? this.#firstIn(folders, nameOf(path.value));
  }

  /** The files that an import may mean. More than one is too many. */
  imported(written: string, importer: string): string[] {
    const beside = folderOf(importer);
    const name = nameOf(written);
    const literal = this.#firstIn([beside], written);
    const { searchPaths } = this.#around;
    if (written.startsWith("/")) return literal ? [literal] : [];
    // The original drops an import's folders. What they spell is tried after that.
    const near = written.startsWith("./")
      ? (this.#firstIn([beside], name) ?? literal)
      : (this.#firstIn(searchPaths, name) ??
        literal ??
        this.#firstIn([...upwardFrom(beside), ...this.#moduleFolders], name));
    if (near || written.startsWith("./")) return near ? [near] : [];
    this.#belowRoots ??= this.#foldersBelowRoots();
    return this.#belowRoots.flatMap((folder) => this.#firstIn([folder], name) ?? []);
  }

  #asWritten({ value, at }: Text): string | undefined {
    const { folder, paths, budget } = this.#around;
    const above = upwardFrom(folder);
    budget.spend(above.length, at);
    if (!value.startsWith("//")) {
      return this.#firstIn([folderOf(paths.get(at.file) ?? folder), ...above], value);
    }
    const root = above.find((each) => this.#firstIn([each], value.slice(2)));
    if (root !== undefined) this.#roots.add(root);
    return root === undefined ? undefined : this.#firstIn([root], value.slice(2));
  }

  #firstIn(folders: string[], name: string): string | undefined {
    const names = extension.test(name) ? [name] : [`${name}.lidl`, `${name}.yaml`];
    const paths = folders.flatMap((folder) => names.map((each) => join(folder, each)));
    return paths.find((path) => this.#around.sources.has(path));
  }

  #foldersBelowRoots(): string[] {
    const folders = new Set(this.#roots);
    let entries = 0;
    for (const folder of folders) {
      const names = this.#around.sources.list(folder);
      entries += names.length;
      if (entries > limits.searchedEntries) break;
      for (const name of names) if (/^[^.].*\/$/.test(name)) folders.add(join(folder, name));
    }
    return [...folders];
  }
}
