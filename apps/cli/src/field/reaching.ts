import { HubClient } from "@ambience/server/hub";
import { ProjectFolder } from "@ambience/server/project";
import { requireProject } from "../arguments/project.ts";

export async function openProject(dir = "."): Promise<ProjectFolder> {
  const folder = await ProjectFolder.open(dir);
  await requireProject(folder);
  return folder;
}

export async function requireHub({ root }: ProjectFolder): Promise<HubClient> {
  const hub = await HubClient.find(root);
  if (hub) return hub;
  throw new Error(
    `No hub is running in ${root}. Start \`ambience hub\` there, in another terminal, and leave it running.`,
  );
}
