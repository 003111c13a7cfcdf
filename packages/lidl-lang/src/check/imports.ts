import { limits } from "../limits.ts";
import { abbreviate, didYouMean, nearest } from "../names.ts";
import { Problems } from "../problems.ts";
import { parseFile } from "../syntax/parse.ts";
import type { Word } from "../syntax/tree.ts";

/**
 * Reads `entry` and all that it imports, for `checkLidl` with the same search paths. Paths use `/`.
 * `read` gives `undefined` for a missing file, which `checkLidl` then reports at its import.
 * For a file in the original's YAML form, it gives the same as lidl, or nothing.
 */
export function loadImports(
  entry: string,
  searchPaths: string[],
  read: (path: string) => string | undefined,
): Map<string, string> {
  const files = new Map<string, string>();
  const loaded = new Set<string>();
  const load = (path: string) => {
    if (loaded.has(normalizePath(path))) return true;
    const text = files.size < limits.importedFiles ? read(path) : undefined;
    if (text === undefined) return false;
    files.set(path, text);
    loaded.add(normalizePath(path));
    return true;
  };
  load(entry);
  // Iterating a Map also visits what is added on the way.
  for (const [file, text] of files) {
    for (const imported of parseFile(file, text, new Problems()).imports) {
      if (!importCandidates(imported, searchPaths).some(load)) {
        originalCandidates(imported, searchPaths).some(load);
      }
    }
  }
  return files;
}

/** `files` holds normalised paths. */
export function checkImport(
  imported: Word,
  files: ReadonlySet<string>,
  searchPaths: string[],
  problems: Problems,
): void {
  const { text, at } = imported;
  const candidates = importCandidates(imported, searchPaths);
  if (candidates.some((path) => files.has(path)) || problems.isFull(at.file)) return;
  const found = originalCandidates(imported, searchPaths).find((path) => files.has(path));
  if (found !== undefined) {
    const message = `"${abbreviate(text)}" is taken to be ${found}, without its folders`;
    const hint = `write "${text.startsWith("./") ? "./" : ""}${stemOf(text)}"`;
    problems.warn(at, "dropped-folders", message, hint);
    return;
  }
  const [sibling = ""] = importCandidates({ text: `./${text}`, at }, []);
  const sought = candidates.filter((path) => isYamlForm(path) === isYamlForm(text));
  const similar = nearest(stemOf(text), [...files].map(stemOf));
  let hint = sought.length > 0 ? `looked for ${sought.join(", ")}` : "no search path is set";
  if (isYamlForm(text)) hint += "; a project or an editor reads only `.lidl` files";
  else if (files.has(sibling)) hint = `write "./${text}" for a file beside this one`;
  else if (similar !== stemOf(text)) hint = didYouMean(similar) ?? hint;
  problems.add(at, "unknown-import", `cannot find "${abbreviate(text)}"`, hint);
}

/** The files that an import may mean, best first. */
export function importCandidates({ text, at }: Word, searchPaths: string[]): string[] {
  const names = /\.(lidl|yaml)$/.test(text) ? [text] : [`${text}.lidl`, `${text}.yaml`];
  if (text.startsWith("/")) return names.map(normalizePath);
  const folders = /^\.\.?\//.test(text) ? [`${at.file}/..`] : searchPaths;
  return folders.flatMap((folder) =>
    names.map((name) => normalizePath(`${folder || "."}/${name}`)),
  );
}

/** Where the original looks, since it drops the folders of a relative import. */
export function originalCandidates({ text, at }: Word, searchPaths: string[]): string[] {
  if (text.startsWith("/")) return [];
  return importCandidates(
    { text: (text.startsWith("./") ? "./" : "") + stemOf(text), at },
    searchPaths,
  );
}

export const isYamlForm = (path: string) => path.endsWith(".yaml");

function stemOf(path: string): string {
  return path.slice(path.lastIndexOf("/") + 1).replace(/\.lidl$/, "");
}

export function normalizePath(path: string): string {
  const parts: string[] = [];
  for (const part of path.split("/")) {
    if (part === ".." && parts.length > 0 && parts.at(-1) !== "..") parts.pop();
    else if (part !== "." && part !== "") parts.push(part);
  }
  return (path.startsWith("/") ? "/" : "") + parts.join("/");
}
