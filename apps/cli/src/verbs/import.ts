import { closeSync, openSync, readdirSync, readSync, realpathSync, statSync } from "node:fs";
import { dirname, join, parse, relative } from "node:path";
import { counted } from "@ambience/basics";
import { importManifests, type SourceTree } from "@ambience/python-manifests";
import { fillFolder, requireVacant } from "../arguments/new-folder.ts";
import { slashed, statOf } from "../arguments/paths.ts";
import { printProblems } from "../arguments/project.ts";
import { ProjectFault } from "../exit.ts";

interface ImportOptions {
  out: string;
  include?: string[];
}

export async function importProject(given: string, options: ImportOptions): Promise<void> {
  // A Python file stands for its folder.
  const isFile = given.endsWith(".py") && statOf(given)?.isFile();
  const folder = realFolder(isFile ? dirname(given) : given);
  const searchPaths = (options.include ?? []).map(realFolder);
  await requireVacant(options.out);

  const { root } = parse(folder);
  const inTree = (path: string) => `/${slashed(relative(root, path))}`;
  const { files, diagnostics } = importManifests(
    diskTree(root),
    inTree(folder),
    searchPaths.map(inTree),
  );
  printProblems(diagnostics);
  if (!files) throw new ProjectFault();
  await fillFolder(options.out, files);
  const warnings = diagnostics.length > 0 ? `, with ${counted(diagnostics.length, "warning")}` : "";
  console.log(
    `Made a project in ${options.out}${warnings}. Run \`ambience studio\` there to open it.`,
  );
}

function realFolder(path: string): string {
  if (!statOf(path)?.isDirectory()) throw new Error(`There is no folder ${path}.`);
  return realpathSync(path);
}

/** A manifest may name any path, so one that cannot be looked at is only missing. */
function attempt<T>(look: () => T): T | undefined {
  try {
    return look();
  } catch {
    return undefined;
  }
}

function diskTree(root: string): SourceTree {
  return {
    list: (folder) =>
      attempt(() => readdirSync(join(root, folder), { withFileTypes: true }))?.map((entry) =>
        entry.isDirectory() ? `${entry.name}/` : entry.name,
      ) ?? [],
    read: (path, maxBytes) => attempt(() => readStart(join(root, path), maxBytes + 1)),
    show: (path) => slashed(relative(".", join(root, path))) || ".",
  };
}

function readStart(file: string, maxBytes: number): Uint8Array | undefined {
  const stats = statSync(file);
  // Reading a pipe would wait for ever.
  if (!stats.isFile()) return undefined;
  const bytes = new Uint8Array(Math.min(stats.size, maxBytes));
  const descriptor = openSync(file, "r");
  try {
    return bytes.subarray(0, readSync(descriptor, bytes));
  } finally {
    closeSync(descriptor);
  }
}
