import { readFileSync, statSync } from "node:fs";
import { dirname, sep } from "node:path";
import { checkLidl, type Diagnostic, loadImports } from "@ambience/lidl-lang";
import { decodeText, maxFileBytes, mebibytes } from "@ambience/server/project";
import { ProjectFault } from "../exit.ts";
import { counted } from "../output.ts";
import { type ProjectOptions, planProject, report } from "../project.ts";
import { loadScenarios } from "../scenarios.ts";

interface CheckOptions extends ProjectOptions {
  include?: string[];
}

export async function check(target: string | undefined, options: CheckOptions): Promise<void> {
  if (target?.endsWith(".lidl") && !statOf(target)?.isDirectory()) {
    return checkFile(target, options.include ?? []);
  }
  if (options.include) console.error("warning: -I is ignored: a project imports from interfaces/");
  const project = await planProject(target, options);
  const { scenarios, diagnostics } = loadScenarios(project);
  report(diagnostics);
  const { nodes, instances } = project.plan;
  const counts = [
    counted(nodes.length, "node"),
    counted(instances.length, "instance"),
    counted(scenarios.length, "scenario"),
  ];
  console.log(`ok: ${counts.join(", ")}`);
}

function checkFile(file: string, includes: string[]): void {
  if (!statOf(file)?.isFile()) throw new Error(`There is no file ${file}.`);
  const missing = includes.find((folder) => !statOf(folder)?.isDirectory());
  if (missing !== undefined) throw new Error(`-I ${missing} is not a folder.`);

  // A project's files import from its interfaces/, however deep they lie.
  const ownFolder = /^(.*\/)?interfaces(?=\/)/.exec(slashed(file))?.[0] ?? dirname(file);
  const searchPaths = [...includes, ownFolder].map(slashed);
  const unreadable: Diagnostic[] = [];
  const files = loadImports(slashed(file), searchPaths, (path) => {
    const stats = statOf(path);
    if (!stats?.isFile()) return undefined;
    if (stats.size > maxFileBytes) {
      throw new ProjectFault(`${path} is over the limit of ${mebibytes(maxFileBytes)} a file.`);
    }
    const decoded = decodeText(path, readFileSync(path));
    if ("text" in decoded) return decoded.text;
    unreadable.push(decoded.problem);
    return "";
  });
  report(unreadable);
  report(checkLidl(files, { searchPaths }).diagnostics);
  console.log(`ok: ${counted(files.size, "file")}`);
}

function slashed(path: string): string {
  return path.replaceAll(sep, "/");
}

/** An import may be any text, so a path that cannot even be looked up is only missing. */
function statOf(path: string) {
  try {
    return statSync(path);
  } catch {
    return undefined;
  }
}
