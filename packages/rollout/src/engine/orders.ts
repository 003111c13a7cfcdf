// The orders that follow from a rollout and a place in it.

import { firstOfEach } from "@ambience/basics";
import type { Journal, Move, Order, Rollout } from "../rollout-types.ts";

export interface Errand {
  move: Move;
  order: Order;
}

/** The wave past the last is the bystanders'. An id depends on nothing that a restart would lose. */
export function errandsOf(
  rollout: Rollout,
  { id }: Journal,
  wave: number,
  way: "out" | "back",
): Errand[] {
  const moves = wave === rollout.waves.length ? rollout.bystanders : rollout.waves[wave]?.moves;
  return (moves ?? []).map((move) => {
    const target = way === "out" ? move.after : move.before;
    return {
      move,
      order: { id: `${id}/${way}/${wave}`, node: move.node, ...(target && { target }) },
    };
  });
}

/** The latest order of each node that the waves have reached so far. */
export function errandsSoFar(rollout: Rollout, journal: Journal): Errand[] {
  const waves = [...rollout.waves.keys()].filter((wave) => wave <= journal.wave).reverse();
  const errands = waves.flatMap((wave) => errandsOf(rollout, journal, wave, "out"));
  return firstOfEach(errands, ({ move }) => move.node);
}

/** The order that returns each node to the old release. */
export function lastErrandsBack(rollout: Rollout, journal: Journal): Errand[] {
  const errands = rollout.waves.flatMap((_, wave) => errandsOf(rollout, journal, wave, "back"));
  return firstOfEach(errands, ({ move }) => move.node);
}
