import { writeTemplate } from "@ambience/server/project";
import { requireVacant } from "../arguments/new-folder.ts";

export async function newProject(dir: string, options: { template: string }): Promise<void> {
  await requireVacant(dir);
  await writeTemplate(dir, options.template);
  console.log(`Made a project in ${dir}. Open it with \`ambience studio\`.`);
}
