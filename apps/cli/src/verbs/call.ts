import { ProjectFolder } from "@ambience/server/project";
import { findRunning, sendCall } from "../control/client.ts";
import { ProjectFault } from "../exit.ts";
import { findDeployment, type ProjectOptions } from "../project.ts";

const isTarget = (word = "") => /^[A-Za-z][\w-]*\.\w+$/.test(word);

export async function call(
  typed: string[],
  options: ProjectOptions & { within?: string },
): Promise<void> {
  // A folder's name may look like a target, and an argument never does.
  const [dir = ".", target = "", ...words] = isTarget(typed[1]) ? typed : [".", ...typed];
  if (!isTarget(target)) {
    throw new Error("Say what to call: ambience call [DIR] INSTANCE.PROCEDURE [NAME=VALUE]...");
  }
  const folder = await ProjectFolder.open(dir);
  const running = await findRunning(folder.root);
  if (!running)
    throw new Error(`Nothing is running in ${folder.root}. \`ambience run\` starts it.`);
  const wanted = options.deployment && (await findDeployment(folder, options.deployment));
  if (wanted && wanted !== running.deployment) {
    throw new Error(`The cluster is running ${running.deployment}, not ${wanted}.`);
  }
  const answer = await sendCall(running, { target, words, within: options.within });
  if (answer.type === "result") console.log(answer.value);
  else throw answer.type === "error" ? new ProjectFault(answer.message) : new Error(answer.message);
}
