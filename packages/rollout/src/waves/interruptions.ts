// Which instances a move interrupts.

import { findNamed, type Plan } from "@ambience/manifest-model";
import { type ImageSummary, type Replacement, replacementOf } from "@ambience/wasm-node";
import { type Source, sketchOf } from "../changes/sketch.ts";
import { wiresOf } from "../lookup.ts";
import type { OutlinedMove } from "./outline.ts";
import { Precedence } from "./precedence.ts";

/** That of a real image, where one has been built. */
export type Summaries = (source: Source, node: string) => ImageSummary | undefined;

/** Nothing if the node starts or stops. */
export function replacementIn({ node, before, after }: OutlinedMove, summaries?: Summaries) {
  const [old, next] = [before, after].map((source) => source && sketchOf(source, node));
  if (!before || !after || !old || !next) return undefined;
  const [built, builtNext] = [summaries?.(before, node), summaries?.(after, node)];
  return built && builtNext
    ? replacementOf(built, builtNext)
    : replacementOf(old.summary, next.summary);
}

/** Those that are on the node before and after, and begin afresh. */
export function interruptedBy({ node, before, after }: OutlinedMove, how: Replacement | undefined) {
  if (!before || !after || !how) return [];
  const struck = how.kind === "groups" ? [...how.started, ...how.replaced] : [];
  return after.plan.groups
    .filter(
      (group) => group.node === node && (how.kind === "restart" || struck.includes(group.name)),
    )
    .flatMap(({ instances }) => instances)
    .filter((name) => findNamed(before.plan.instances, name)?.node === node);
}

/**
 * What is being replaced finishes its calls and holds back new ones. So nodes that call each other's
 * interrupted instances in a circle would wait for each other, and are given waves of their own.
 */
export function withoutDeadlocks(moves: OutlinedMove[], plans: Plan[]): OutlinedMove[][] {
  const sites = moves.map((move) => {
    const interrupted = interruptedBy(move, replacementIn(move));
    const reached = new Set(interrupted);
    for (const name of reached) {
      for (const { server } of plans.flatMap((plan) => wiresOf(plan, name))) reached.add(server);
    }
    return { move, node: move.node, interrupted, reached };
  });
  const isFree = (together: typeof sites) => {
    const waits = new Precedence<(typeof sites)[number]>();
    for (const caller of together) {
      for (const callee of together) {
        if (callee.interrupted.some((name) => caller.reached.has(name))) waits.add(callee, caller);
      }
    }
    return waits.knots(together).length === together.length;
  };
  const waves: (typeof sites)[] = [];
  for (const site of sites) {
    const wave = waves.find((others) => isFree([...others, site]));
    if (wave) wave.push(site);
    else waves.push([site]);
  }
  return waves.map((wave) => wave.map(({ move }) => move));
}
