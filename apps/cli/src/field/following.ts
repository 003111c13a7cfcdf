import { isOver } from "@ambience/rollout";
import { watchField } from "@ambience/server/hub";
import type { FieldState, RolloutStatus } from "@ambience/studio-api";
import { showStatus } from "../output.ts";
import { describeRollout } from "./status.ts";

export type Ended = FieldState & { rollout: RolloutStatus };

const advice = "Ctrl-C only stops watching. `ambience rollout --cancel` rolls it back.";

/** Says how the rollout goes until it is over, under however many hubs. */
export async function follow(
  root: string,
  id: string,
  say: (line: string) => void,
  signal: AbortSignal,
): Promise<Ended> {
  const said = new Set<string>();
  const sayOnce = (line: string) => {
    if (!said.has(line)) say(line);
    said.add(line);
  };
  let hasHub = true;
  for await (const state of watchField(root, signal)) {
    const { hub, rollout, problems } = state;
    const isOurs = rollout?.progress.journal.id === id;
    showStatus("");
    if (isOurs && isOver(rollout.progress.journal)) return { ...state, rollout };
    if (hub && !isOurs) {
      throw new Error(
        "The hub is not running this rollout. `ambience hub status` shows the field.",
      );
    }
    sayOnce(advice);
    if (hasHub !== (hub !== undefined)) {
      say(
        hub ? "The hub is back." : "The hub has stopped. The rollout goes on when it starts again.",
      );
    }
    hasHub = hub !== undefined;
    for (const line of [...problems, ...(hub && rollout ? linesOf(rollout) : [])]) {
      sayOnce(line);
    }
    if (hub && rollout) showStatus(nodesAtWork(rollout));
  }
  showStatus("");
  throw signal.reason;
}

function linesOf(rollout: RolloutStatus): string[] {
  const { state, wave } = rollout.progress.journal;
  const { waves } = rollout.preview;
  if (state === "rolling-back") return [describeRollout(rollout)];
  return waves
    .slice(0, wave + 1)
    .map(({ text }, index) => `Wave ${index + 1} of ${waves.length}: ${text}`);
}

function nodesAtWork({ progress }: RolloutStatus): string {
  const nodes = progress.waves[progress.journal.wave]?.nodes ?? [];
  const states = nodes.map(({ node, state, transfer }) => {
    const share = transfer?.total ? ` ${Math.floor((100 * transfer.sent) / transfer.total)}%` : "";
    return `${node}: ${state}${share}`;
  });
  return states.join(", ") || "The last check";
}
