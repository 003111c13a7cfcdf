import { templateFiles } from "@ambience/server/project";
import { fillFolder, requireVacant } from "../arguments/new-folder.ts";

export async function newProject(dir: string, options: { template: string }): Promise<void> {
  const files = await templateFiles(options.template);
  await requireVacant(dir);
  await fillFolder(dir, files);
  console.log(`Made a project in ${dir}. Run \`ambience studio\` there to open it.`);
}
