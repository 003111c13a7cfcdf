import type { ProjectOptions } from "../arguments/project.ts";
import { requireRunning, sendCall } from "../control/client.ts";
import { ProjectFault } from "../exit.ts";
import { traceRows } from "../observing.ts";
import { escapeControlsInJson, printProgress, printTable } from "../output.ts";

/** A device or a registry is named after its node, as in `gate.registry.list`. */
const isTarget = (word = "") => /^[A-Za-z][\w-]*(\.[\w-]+)?\.\w+$/.test(word);

export async function call(
  typed: string[],
  options: ProjectOptions & { within?: string; trace?: boolean; field?: boolean },
): Promise<void> {
  // A folder's name may look like a target, and an argument never does.
  const [dir = ".", target = "", ...words] = isTarget(typed[1]) ? typed : [".", ...typed];
  if (!isTarget(target)) {
    throw new Error("Say what to call: ambience call [DIR] INSTANCE.PROCEDURE [NAME=VALUE]...");
  }
  const { within, trace = false } = options;
  const typedCall = { target, words, within };
  const answer = options.field
    ? await (await import("../field/calling.ts")).callField(dir, typedCall)
    : await sendCall(await requireRunning(dir, options), typedCall, trace);
  if (answer.trace) printTable(traceRows(answer.trace), printProgress);
  if (answer.type === "error") throw new ProjectFault(answer.message);
  console.log(escapeControlsInJson(answer.value));
}
