// From the command line's DIR and --deployment to a checked project.

import { readdir, realpath } from "node:fs/promises";
import { basename, dirname, resolve } from "node:path";
import { type Diagnostic, formatDiagnostic, hasErrors } from "@ambience/lidl-lang";
import { defaultDeployment, intendedPath, isManifestFile } from "@ambience/manifest-model";
import {
  type CheckedProject,
  checkProject,
  type PlannedProject,
  ProjectFolder,
} from "@ambience/server/project";
import { ProjectFault } from "../exit.ts";

export interface ProjectOptions {
  deployment?: string;
}

/** Returns the names of its manifests. */
async function requireProject({ root }: ProjectFolder): Promise<string[]> {
  const names = await readdir(root);
  const manifests = names.filter(isManifestFile);
  if (manifests.length > 0) return manifests;
  refuseMisnamed(names, isManifestFile);
  throw new Error(
    `${root} has no ${defaultDeployment}, so it is not a project. \`ambience new DIR\` makes one.`,
  );
}

function refuseMisnamed(names: string[], isWanted: (meant: string) => boolean): void {
  for (const name of names) {
    const meant = intendedPath(name);
    if (meant && isWanted(meant)) throw new Error(`${name} is not read. Rename it to ${meant}.`);
  }
}

/** Takes a manifest's file name, a path to it, or the NAME of `deployment-NAME.yaml`. */
export async function findDeployment(
  folder: ProjectFolder,
  given = defaultDeployment,
): Promise<string> {
  const { root } = folder;
  const manifests = await requireProject(folder);
  const parents = [resolve(root, given), resolve(given)].map((path) => dirname(path));
  const realParents = await Promise.all(parents.map((path) => realpath(path).catch(() => path)));
  const name = basename(given);
  const wanted = [name, `deployment-${name}.yaml`];
  const found = wanted.find((file) => manifests.includes(file));
  if (found !== undefined && realParents.includes(root)) return found;
  refuseMisnamed(
    await readdir(root),
    (meant) => wanted.includes(meant) || meant === intendedPath(name),
  );
  throw new Error(
    `The project has no manifest ${given}. --deployment takes one of: ${manifests.join(", ")}.`,
  );
}

async function readProject(dir = ".", options: ProjectOptions): Promise<CheckedProject> {
  const folder = await ProjectFolder.open(dir);
  return checkProject(folder, await findDeployment(folder, options.deployment));
}

/** Prints the project's problems, and fails if any is an error. */
export async function planProject(
  dir: string | undefined,
  options: ProjectOptions,
): Promise<PlannedProject> {
  const project = await readProject(dir, options);
  report(project.diagnostics);
  if (project.plan === undefined) throw new ProjectFault();
  return { ...project, plan: project.plan };
}

export function printProblems(diagnostics: readonly Diagnostic[]): void {
  for (const diagnostic of diagnostics) console.error(formatDiagnostic(diagnostic));
}

export function report(diagnostics: readonly Diagnostic[]): void {
  printProblems(diagnostics);
  if (hasErrors(diagnostics)) throw new ProjectFault();
}

export async function openProject(dir = "."): Promise<ProjectFolder> {
  const folder = await ProjectFolder.open(dir);
  await requireProject(folder);
  return folder;
}
