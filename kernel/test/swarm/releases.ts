// Every third seed has a second release, and gives its nodes one or the other in no sensible order.

import type { Simulation } from "@ambience/wasm-node";
import type { Deployment } from "./deployment.ts";
import type { Dice } from "./dice.ts";
import type { Step } from "./schedule.ts";
import type { Built, Workbench } from "./workbench.ts";

export const hasReleases = (seed: number) => seed % 3 === 0;

/** Some groups move and some change. With other kernels, the hosts drain and restart for it. */
export function drawRelease(dice: Dice, bench: Workbench, first: Deployment): Promise<Built> {
  let next = first;
  for (const [name, group] of Object.entries(first.groups)) {
    const node = dice.chance(0.4) ? dice.pick(Object.keys(first.nodes)) : group.node;
    const watchdog = dice.chance(0.3) ? "60ms" : group.watchdog;
    const changed = { ...next, groups: { ...next.groups, [name]: { ...group, node, watchdog } } };
    // A move may need a route through a sleeper.
    if (bench.canPlan(changed)) next = changed;
  }
  return bench.build(next, dice.chance(0.7));
}

export function withReplacements(dice: Dice, schedule: Step[], { nodes }: Deployment): Step[] {
  const replacement = () => ({
    replace: dice.pick(Object.keys(nodes)),
    release: dice.pick([0, 1]),
  });
  return schedule.flatMap((step) => (dice.chance(0.2) ? [step, replacement()] : [step]));
}

export function targetOf({ plan, images }: Built, node: string) {
  return { plan, image: images.get(node) ?? new Uint8Array() };
}

export async function giveEveryNode(simulation: Simulation, release: Built): Promise<void> {
  for (const { name } of release.plan.nodes)
    await simulation.replace(name, targetOf(release, name));
}
