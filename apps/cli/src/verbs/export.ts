import { exportedManifest, exportManifests } from "@ambience/python-manifests";
import { fillFolder, requireVacant } from "../arguments/new-folder.ts";
import { type ProjectOptions, planProject } from "../arguments/project.ts";
import { ProjectFault } from "../exit.ts";
import { printProgress } from "../output.ts";

export async function exportProject(
  dir: string | undefined,
  { out, ...options }: ProjectOptions & { out?: string },
): Promise<void> {
  const { files: project, deployment } = await planProject(dir, options);
  const { files } = exportManifests(project, { deployment, alone: out === undefined });
  if (!files) throw new ProjectFault();
  if (out === undefined) {
    process.stdout.write(files.get(exportedManifest) ?? "");
    printProgress("This holds the interfaces, but no C++. With --out DIR, that comes along too.");
    return;
  }
  await requireVacant(out);
  await fillFolder(out, files);
  console.log(`Wrote ${exportedManifest} to ${out}, with the interfaces and services.`);
}
