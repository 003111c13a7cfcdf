import { templateNames, writeTemplate } from "@ambience/server/project";
import { requireVacant } from "../arguments/new-folder.ts";

export async function newProject(dir: string, options: { template: string }): Promise<void> {
  const names = await templateNames();
  if (!names.includes(options.template)) {
    throw new Error(`There is no template "${options.template}". There are: ${names.join(", ")}.`);
  }
  await requireVacant(dir);
  await writeTemplate(dir, options.template);
  console.log(`Made a project in ${dir}. Run \`ambience studio\` there to open it.`);
}
