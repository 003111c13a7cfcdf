import { abandonField, HubClient, isDeployed } from "@ambience/server/hub";
import { rotateKey } from "@ambience/server/project";
import { openProject } from "../arguments/project.ts";
import { findRunning } from "../control/client.ts";

const fieldWarning = [
  "This project is deployed, and its agents and boards trust only the present key.",
  "With a new one they run on as they are, and take no rollout: every agent must be enrolled again,",
  "and every board flashed by hand. The releases are removed, as their images hold the old key.",
  "Nothing was changed. To go on, add --abandon-field.",
].join("\n");

const afterAbandoning =
  "The hub has no agents or releases now. Stop each agent, enrol it again, and roll out.";

export async function rotate(dir = ".", options: { abandonField?: boolean }): Promise<void> {
  const folder = await openProject(dir);
  const running = await findRunning(folder.root);
  if (running) {
    throw new Error(
      `This project is running, in process ${running.pid}, and its nodes would keep the old key. Stop it first.`,
    );
  }
  const wasDeployed = await isDeployed(folder.root);
  if (wasDeployed && !options.abandonField) throw new Error(fieldWarning);
  const hub = await HubClient.find(folder.root);
  if (hub) throw new Error(`This project's hub is running, in process ${hub.pid}. Stop it first.`);
  await rotateKey(folder.root);
  await abandonField(folder.root);
  console.log(
    [
      "The project has a new key.",
      "Every token is void, so the list of revoked ones is empty again.",
      "The images in .ambience/build held the old key, and are removed.",
      "A node obeys the old key and its tokens until it gets a new image:",
      "flash every board again, and deploy again in any studio that is live.",
      ...(wasDeployed ? [afterAbandoning] : []),
    ].join("\n"),
  );
}
