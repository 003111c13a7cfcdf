// Which files go together, and what they hold: the editor's text first, then the disk's.

import { posix } from "node:path";
import { LanguageService } from "@ambience/language-service";
import { type Diagnostic, isYamlForm, loadImports } from "@ambience/lidl-lang";
import { isManifestFile, isProjectFile } from "@ambience/manifest-model";
import { ProjectFolder } from "@ambience/server/project";
import type { TextDocument } from "vscode-languageserver-textdocument";
import { searchPathsOf } from "../arguments/lidl-file.ts";
import { entriesOf, foldersUnder, lidlFilesIn, readText } from "./disk.ts";
import { fileUri, pathOf } from "./paths.ts";

/** Files that are checked together: a project, or a lidl file and its imports. */
export interface Unit {
  service: LanguageService;
  /** The project's folder. Without one, the service knows its files by their whole paths. */
  root?: string;
  /** Where a change on disk may matter, besides `root`. */
  folders: string[];
}

/** A file, as its unit's service knows it. */
export interface Member {
  unit: Unit;
  path: string;
}

export interface Settings {
  searchPaths: string[];
  workspaceFolders: string[];
}

/** One moment of the editor's documents. The disk is read anew for each, so nothing goes stale. */
export class Workspace {
  readonly #open = new Map<string, { uri: string; text: string; version: number }>();
  readonly #projects = new Map<string, Promise<Unit>>();
  readonly #loneFiles = new Map<string, Unit>();
  readonly #settings: Settings;

  constructor(documents: TextDocument[], settings: Settings) {
    this.#settings = settings;
    for (const document of documents) {
      const { uri, version, languageId } = document;
      this.#open.set(pathOf(uri, languageId), { uri, version, text: document.getText() });
    }
  }

  get documents(): { uri: string; version: number }[] {
    return [...this.#open.values()];
  }

  /** Nothing for a file that is neither lidl nor a project's. */
  async find(uri: string): Promise<Member | undefined> {
    const path = [...this.#open].find(([, open]) => open.uri === uri)?.[0] ?? pathOf(uri);
    const root = this.#projectOf(path);
    if (root === undefined) return path.endsWith(".lidl") ? this.#lone(path) : undefined;
    const unit = this.#projects.get(root) ?? this.#readProject(root);
    this.#projects.set(root, unit);
    return { unit: await unit, path: posix.relative(root, path) };
  }

  /** A lidl file of no project, as each of the files that import it sees it. */
  asImported(uri: string): Member[] {
    const path = pathOf(uri);
    const near = [posix.dirname(path), ...this.#settings.workspaceFolders.flatMap(foldersUnder)];
    const open = [...this.#open.keys()].filter((each) => each.endsWith(".lidl"));
    return [...new Set([...open, ...near.flatMap(lidlFilesIn)])]
      .filter((each) => this.#projectOf(each) === undefined)
      .map((each) => ({ unit: this.#lone(each).unit, path }))
      .filter(({ unit }) => unit.service.files.has(path));
  }

  #projectOf(path: string): string | undefined {
    for (let root = posix.dirname(path); ; root = posix.dirname(root)) {
      if (isProjectFile(posix.relative(root, path)) && this.#hasManifest(root)) return root;
      if (root === posix.dirname(root)) return undefined;
    }
  }

  #hasManifest(folder: string): boolean {
    const open = [...this.#open.keys()].map((path) => posix.relative(folder, path));
    return [...open, ...entriesOf(folder).map(({ name }) => name)].some(isManifestFile);
  }

  async #readProject(root: string): Promise<Unit> {
    const isOnDisk = entriesOf(root).length > 0;
    const saved = isOnDisk ? await (await ProjectFolder.open(root)).read() : undefined;
    const files = new Map(saved?.files.map(({ path, text }) => [path, text]));
    for (const [whole, { text }] of this.#open) {
      const path = posix.relative(root, whole);
      if (isProjectFile(path)) files.set(path, text);
    }
    const unreadable = saved?.unreadable.filter(({ file }) => !files.has(file));
    const uriOf = (path: string) => this.#uriOf(posix.join(root, path));
    return { root, folders: [], service: new LanguageService(files, { uriOf, unreadable }) };
  }

  #lone(path: string): Member {
    const unit = this.#loneFiles.get(path) ?? this.#readLoneFile(path);
    this.#loneFiles.set(path, unit);
    return { unit, path };
  }

  /** Finds imports as `ambience check FILE` does. */
  #readLoneFile(entry: string): Unit {
    const searchPaths = searchPathsOf(entry, this.#settings.searchPaths);
    const folders = new Set<string>();
    const unreadable: Diagnostic[] = [];
    const files = loadImports(entry, searchPaths, (path) => {
      // An edit at a position of the rewritten text would damage the file.
      if (isYamlForm(path)) return undefined;
      folders.add(posix.dirname(path));
      const found = this.#open.get(path) ?? readText(path);
      if (found === undefined || "text" in found) return found?.text;
      unreadable.push(found.problem);
      return "";
    });
    const service = new LanguageService(files, {
      uriOf: (path) => this.#uriOf(path),
      unreadable,
      loose: {
        searchPaths,
        importable: () => [...new Set([...folders, ...searchPaths])].flatMap(lidlFilesIn),
      },
    });
    return { service, folders: [...folders] };
  }

  /** Editors differ in what they escape, so an open document keeps the editor's spelling. */
  #uriOf(path: string): string {
    return this.#open.get(path)?.uri ?? fileUri(path);
  }
}
