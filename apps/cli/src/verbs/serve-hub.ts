import { startHub } from "@ambience/server";
import { watchField } from "@ambience/server/hub";
import type { FieldState } from "@ambience/studio-api";
import { openProject } from "../arguments/project.ts";
import { interruptibly } from "../exit.ts";
import { type ListenerOptions, listenerWishes } from "../field/listener-options.ts";
import {
  describeHub,
  describeRollout,
  nextStep,
  printSafely,
  problemsIn,
} from "../field/status.ts";

export async function serveHub(
  dir: string | undefined,
  options: ListenerOptions & { runner?: string },
): Promise<void> {
  const folder = await openProject(dir);
  const listener = listenerWishes(options);
  const { hub, close } = await startHub(folder, { listener, runner: options.runner });
  await interruptibly(async (signal) => {
    console.log(describeHub(hub.address));
    if (hub.address.isLoopback) console.log("`--host ADDRESS` opens it to others.");
    console.log(`The project is ${folder.root}. Ctrl-C stops the hub, and the nodes run on.`);
    let shown: string[] = [];
    for await (const state of watchField(folder.root, signal)) {
      const lines = linesOf(state);
      for (const line of lines) if (!shown.includes(line)) printSafely(line);
      shown = lines;
    }
  }).finally(close);
  // An installation that a build began is safe to leave, and would keep us for minutes.
  process.exit();
}

/** Each is printed when it becomes true. */
function linesOf(state: FieldState): string[] {
  const { agents, rollout } = state;
  return [
    ...agents.flatMap(({ id, isAway, heardAt }) =>
      heardAt ? `The agent ${id} is ${isAway ? "away" : "connected"}.` : [],
    ),
    ...(rollout ? [describeRollout(rollout)] : []),
    ...problemsIn(state),
    ...nextStep(state),
  ];
}
