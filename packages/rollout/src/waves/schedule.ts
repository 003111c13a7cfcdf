// Sorts the steps into waves, with as few images and restarts as the order allows.

import { groupBy } from "@ambience/basics";
import { canAdopt, findNamed, isBoard, named } from "@ambience/manifest-model";
import type { Stage } from "../change-types.ts";
import { type Need, type Sides, type Step, Steps } from "./steps.ts";

const stages: Stage[] = ["start", "switch", "stop"];
const [START, SWITCH, STOP] = [0, 1, 2];
/** A rank is a stage's place times this, and then a wave's place in the stage. */
const STAGE = 1 << 20;

export interface Schedule {
  waves: { stage: Stage; steps: Step[] }[];
  /** The needs that no order can keep. */
  unmet: Need[];
}

/** Those of the `nodes` that are `unbridged` go from one release to the other in one image. */
export function schedule(sides: Sides, nodes: string[], unbridged: string[]): Schedule {
  const steps = new Steps(sides, nodes);
  const { order, gained, lost } = steps;
  for (const node of unbridged) order.tie(steps.on(node));
  for (const { provider, step } of gained) order.add(provider, step);
  const isAbrupt = ({ provider }: Need) => unbridged.includes(provider.node);
  for (const { provider, step } of lost.filter((need) => !isAbrupt(need))) {
    order.add(step, provider);
  }
  // A board's update takes minutes. Where its clients cannot switch first, they switch just after.
  for (const { provider, step } of lost.filter(isAbrupt)) {
    if (!order.leads(provider, step)) order.add(step, provider);
  }
  // What moves always runs somewhere, even if only its owner or its own `run` uses it.
  for (const { name, node } of sides.to.instances) {
    const start = steps.of(node, name);
    const stop = steps.of(findNamed(sides.from.instances, name)?.node ?? "", name);
    if (start && stop && !order.leads(stop, start)) order.add(start, stop);
  }

  for (const node of byCostOfAnImage(sides, nodes)) gather(steps, sides, node);
  const ranks = order.ranks(steps.all, (knot) => STAGE * (stageOf(steps, knot) ?? SWITCH));
  const rankOf = (step: Step) => ranks.get(step) ?? 0;
  const isInOrder = (before: Step, after: Step) =>
    rankOf(before) + Number(before.node !== after.node) <= rankOf(after);
  return {
    waves: [...groupBy(steps.all, rankOf)]
      .sort(([a], [b]) => a - b)
      .map(([rank, taken]) => ({
        stage: stages[Math.floor(rank / STAGE)] ?? "stop",
        steps: taken,
      })),
    unmet: [
      ...gained.filter(({ provider, step }) => !isInOrder(provider, step)),
      ...lost.filter(({ provider, step }) => !isInOrder(step, provider)),
    ],
  };
}

const nodeIn = ({ from, to }: Sides, name: string) =>
  findNamed(to.nodes, name) ?? named(from.nodes, name);

/** One node's fewer images may mean more for another, so boards choose first, and then VMs. */
function byCostOfAnImage(sides: Sides, nodes: string[]): string[] {
  const cost = (name: string) =>
    Number(isBoard(nodeIn(sides, name))) + Number(!canAdopt(nodeIn(sides, name)));
  return nodes.toSorted((a, b) => cost(b) - cost(a));
}

/** Ties as many of a node's steps as are better taken at once. */
function gather(steps: Steps, sides: Sides, node: string): void {
  const { order } = steps;
  const own = steps.on(node);
  if (!canAdopt(nodeIn(sides, node))) {
    tieWherePossible(steps, own);
    return;
  }
  // A group restarts whenever it gains or loses a member.
  for (const plan of [sides.to, sides.from]) {
    for (const members of steps.byGroup(plan, node)) tieWherePossible(steps, members);
  }
  // The stages stay apart, so that each is found healthy before the next is risked.
  const knots = order.knots(own).map((knot) => knot.filter((step) => step.node === node));
  const isPassing = [sides.from, sides.to].some(({ nodes }) => !findNamed(nodes, node));
  const staged = groupBy(knots, (knot) => {
    const stage = stageOf(steps, knot);
    return stage === SWITCH && isPassing ? undefined : stage;
  });
  const stepsIn = (stage: number | undefined) => staged.get(stage)?.flat() ?? [];
  for (const stage of stages.keys()) tieWherePossible(steps, stepsIn(stage));
  // What nobody waits for needs no image of its own.
  const [firm, loose] = [[START, SWITCH, STOP].flatMap(stepsIn), stepsIn(undefined)];
  for (const step of loose) {
    const nearestFirst = step.kind === "join" ? firm : firm.toReversed();
    nearestFirst.find((other) => order.tryTie([step, other]));
  }
  if (firm.length === 0) tieWherePossible(steps, loose);
}

function tieWherePossible({ order }: Steps, steps: Step[]): void {
  if (order.tryTie(steps)) return;
  const leaders: Step[] = [];
  for (const step of steps) {
    if (!leaders.some((leader) => order.tryTie([leader, step]))) leaders.push(step);
  }
}

/** The earliest stage of steps that are taken at once. Nothing if any would do. */
function stageOf({ order }: Steps, knot: Step[]): number | undefined {
  const has = (kind: Step["kind"]) => knot.some((step) => step.kind === kind);
  const isAwaited = (kind: Step["kind"]) =>
    knot.some((step) => step.kind === kind && order.isShared(step));
  if (has("start") || isAwaited("join")) return START;
  if (has("stop") || isAwaited("leave")) return STOP;
  return has("switch") ? SWITCH : undefined;
}
