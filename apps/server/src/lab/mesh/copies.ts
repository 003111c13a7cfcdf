// The teacher's files, on their way into each sitter's project.

import { sum } from "@ambience/basics";
import { defaultDeployment, type ProjectFiles } from "@ambience/manifest-model";
import { checkProject, mebibytes, ProjectFolder } from "../../project/index.ts";
import { Refusal } from "../../refusal.ts";
import type { Lab } from "../lab.ts";
import type { Project } from "../store/projects.ts";
import { refusalOf } from "./drawing.ts";

export async function textsOf(lab: Lab, project: Project): Promise<ProjectFiles> {
  const folder = await ProjectFolder.open(lab.workspace.folderOf(project));
  const { files, plan, diagnostics } = await checkProject(folder, defaultDeployment);
  const { meshBytes } = lab.settings.limits.live;
  if (sum([...files.values()].map((text) => Buffer.byteLength(text))) > meshBytes) {
    throw new Refusal(413, `A class mesh's texts may total ${mebibytes(meshBytes)}.`);
  }
  if (!plan) throw refusalOf(diagnostics);
  return files;
}

/** Passes on the teacher's changes, to those files that the sitter has left as they were. */
export async function updateCopy(lab: Lab, copy: Project, from: ProjectFiles, to: ProjectFiles) {
  const changed = [...new Set([...from.keys(), ...to.keys()])].filter(
    (path) => from.get(path) !== to.get(path),
  );
  const folder = await ProjectFolder.open(lab.workspace.folderOf(copy));
  for (const path of changed) {
    const { current } = await folder.inspect(path);
    if (current?.text !== from.get(path)) continue;
    const text = to.get(path) ?? null;
    await lab.workspace.admitFile(copy, path, Buffer.byteLength(text ?? ""));
    await folder.save({ path, text, base: current?.revision ?? null });
    lab.apps.announce(copy, await folder.inspect(path));
  }
}
