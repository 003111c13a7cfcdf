import { HubClient } from "@ambience/server/hub";
import type { ProjectFolder } from "@ambience/server/project";

export async function requireHub({ root }: ProjectFolder): Promise<HubClient> {
  const hub = await HubClient.find(root);
  if (hub) return hub;
  throw new Error(
    `No hub is running in ${root}. Start \`ambience hub\` there, in another terminal, and leave it running.`,
  );
}
