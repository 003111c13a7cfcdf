// A seed's calls and faults.

import { type Deployment, type Member, members } from "./deployment.ts";
import type { Dice } from "./dice.ts";

/** `batch` in project/interfaces/swarm.lidl, less its ids. */
export interface Batch {
  to_second: boolean;
  count: number;
  size: number;
  reply_size: number;
  nap_ms: number;
  within_ms: number;
}

export type Client = "alpha" | "beta";
export const clients: Client[] = ["alpha", "beta"];

export const oneCall: Batch = {
  to_second: false,
  count: 1,
  size: 8,
  reply_size: 8,
  nap_ms: 0,
  within_ms: 5000,
};

export type Step =
  | { send: Client; batch: Batch }
  | { crash: Member; how: string }
  | { restart: string }
  | { replace: string; release: number }
  | { cut: string }
  | { heal: string }
  | { waitMicros: number };

export function drawSchedule(dice: Dice, { nodes, networks, groups, places }: Deployment): Step[] {
  const network = () => dice.pick(Object.keys(networks));
  const faults: (() => Step)[] = [
    () => ({ crash: dice.pick(members), how: dice.chance(0.9) ? "trap" : "spin" }),
    () => ({ restart: dice.pick(Object.keys(nodes)) }),
    () => ({ cut: network() }),
    () => ({ heal: network() }),
  ];
  // Each seed leaves some kinds of fault out, or the common ones would hide what the others do.
  const chosen = faults.filter(() => dice.chance(0.7));
  const pause = () => ({ waitMicros: dice.between(0, dice.pick([100, 5000, 50_000, 500_000])) });
  const restartsUnderCalls = dice.pick([0, 0.1, 0.3]);
  return Array.from({ length: dice.between(10, 30) }).flatMap((): Step[] => {
    if (chosen.length > 0 && dice.chance(0.4)) return [dice.pick(chosen)(), pause()];
    const [client, batch] = [dice.pick(clients), drawBatch(dice)];
    const steps = [{ send: client, batch }, pause()];
    if (!dice.chance(restartsUnderCalls)) return steps;
    // Chance alone seldom restarts a server between its running a call and its answer's arrival.
    const group = groups[places[batch.to_second ? "west" : "east"]];
    return group ? [...steps, { restart: group.node }] : steps;
  });
}

function drawBatch(dice: Dice): Batch {
  const shape = dice.between(1, 20);
  const [count, largest] =
    shape === 1
      ? [dice.between(50, 100), 100]
      : shape <= 3
        ? [1, 30_000]
        : [dice.between(1, 4), 400];
  const size = () => dice.between(4, dice.pick([30, largest, largest]));
  return {
    to_second: dice.chance(0.5),
    count,
    size: size(),
    reply_size: size(),
    nap_ms: dice.chance(0.3) ? dice.pick([1, 30, 700]) : 0,
    within_ms: dice.pick([20, 500, 3000, 3000]),
  };
}
