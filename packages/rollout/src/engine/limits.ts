import { findNamed, isBoard } from "@ambience/manifest-model";
import type { Move } from "../rollout-types.ts";

export interface RolloutLimits {
  /** How long a wave's nodes must run with no crash. */
  settleMicros: number;
  /** How long a hosted node may go without progress. */
  hostMicros: number;
  /** The same for a board, whose transfer counts as progress however long it takes. */
  boardMicros: number;
  /** The longest between two looks at the fleet. */
  pollMicros: number;
}

const SECOND = 1_000_000;

export const defaultLimits: RolloutLimits = {
  settleMicros: 3 * SECOND,
  hostMicros: 60 * SECOND,
  boardMicros: 180 * SECOND,
  pollMicros: SECOND / 4,
};

/** A sleeping node may miss this many of its turns. */
const TURNS = 4;

/** How long to wait for a node that makes no progress, and in a rollback for one that is silent. */
export function patienceFor({ node, before, after }: Move, limits: RolloutLimits) {
  const ends = [before, after].flatMap((end) => (end && findNamed(end.plan.nodes, node)) ?? []);
  const own = ends.some(isBoard) ? limits.boardMicros : limits.hostMicros;
  const asleep = TURNS * Math.max(0, ...ends.map(({ sleep }) => sleep?.everyMicros ?? 0));
  return { stalledMicros: own + asleep, silentMicros: own / 4 + asleep };
}
