// From the command line's FILE.lidl and -I to a checked schema.

import { readFileSync } from "node:fs";
import { dirname } from "node:path";
import { checkLidl, type Diagnostic, isYamlForm, loadImports, topOf } from "@ambience/lidl-lang";
import { lidlFromYaml } from "@ambience/manifest-model";
import { decodeText, maxFileBytes, mebibytes } from "@ambience/server/project";
import { ProjectFault } from "../exit.ts";
import { slashed, statOf } from "./paths.ts";
import { report } from "./project.ts";

/** Prints the problems of the file and its imports, and fails if any is an error. */
export function loadLidlFile(file: string, includes: string[] = []) {
  if (!statOf(file)?.isFile()) throw new Error(`There is no file ${file}.`);
  const missing = includes.find((folder) => !statOf(folder)?.isDirectory());
  if (missing !== undefined) throw new Error(`-I ${missing} is not a folder.`);

  const searchPaths = searchPathsOf(file, includes);
  const unreadable: Diagnostic[] = [];
  const files = loadImports(slashed(file), searchPaths, (path) => {
    const stats = statOf(path);
    if (!stats?.isFile()) return undefined;
    if (stats.size > maxFileBytes) {
      throw new ProjectFault(`${path} is over the limit of ${mebibytes(maxFileBytes)} a file.`);
    }
    const decoded = decodeText(path, readFileSync(path));
    if ("problem" in decoded) {
      unreadable.push(decoded.problem);
      return "";
    }
    if (!isYamlForm(path)) return decoded.text;
    const { text, diagnostics } = lidlFromYaml(path, decoded.text);
    unreadable.push(...diagnostics);
    return text;
  });
  report(unreadable);
  const { schema, diagnostics } = checkLidl(files, { searchPaths });
  report(diagnostics.map((each) => (isYamlForm(each.file) ? atTop(each) : each)));
  return { schema, files };
}

function atTop(diagnostic: Diagnostic): Diagnostic {
  return { ...diagnostic, ...topOf(diagnostic.file) };
}

export function searchPathsOf(file: string, includes: string[]): string[] {
  // A project's files import from its interfaces/, however deep they lie.
  const ownFolder = /^(.*\/)?interfaces(?=\/)/.exec(slashed(file))?.[0] ?? dirname(file);
  return [...includes, ownFolder].map(slashed);
}
