// The waves of a rollout, as plans. Nothing is built yet.

import { groupBy } from "@ambience/basics";
import {
  findNamed,
  isBoard,
  isTab,
  named,
  type Plan,
  type PlannedNode,
  routedNetworks,
} from "@ambience/manifest-model";
import type { Design, Stage } from "../change-types.ts";
import { areAlike, type Source, sketchOf } from "../changes/sketch.ts";
import { namesIn } from "../lookup.ts";
import { bridgeFor } from "./bridge.ts";
import { withoutDeadlocks } from "./interruptions.ts";
import { schedule } from "./schedule.ts";
import type { Need, Step } from "./steps.ts";

export interface OutlineOptions {
  /** The nodes that take no orders, whatever their platform. By default, the tabs. */
  unattended?: readonly string[] | undefined;
  /** The boards that can be given an image without an updater, as in a simulator or an emulator. */
  flashable?: readonly string[] | undefined;
}

export interface OutlineRequest extends OutlineOptions {
  /** The nodes that cannot hold a bridging image. */
  unbridged?: string[];
  /** Those whose image differs for a reason outside the project, such as a newer kernel. */
  outdated?: string[];
}

/** `before` and `after` are one of the two releases, a bridge, or nothing where the node is off. */
export interface OutlinedMove {
  node: string;
  before: Source | undefined;
  after: Source | undefined;
}

export interface Outline {
  from: Design;
  to: Design;
  waves: { stage: Stage; moves: OutlinedMove[] }[];
  /** The nodes that differ, and are in no wave. */
  byHand: string[];
  /** The nodes that do not differ, and can be told so. */
  bystanders: string[];
  /** Those that go without a bridge. */
  unbridged: string[];
  unmet: Need[];
}

export function outline(from: Design, to: Design, request: OutlineRequest = {}): Outline {
  const { unattended = tabsIn(from, to), flashable = [], outdated = [] } = request;
  const ends = (node: string) => [from, to].map(({ plan }) => findNamed(plan.nodes, node));
  const differing = namesIn(from.plan.nodes, to.plan.nodes).filter(
    (node) => outdated.includes(node) || !areAlike(sketchOf(from, node), sketchOf(to, node)),
  );
  const isReached = (node: string) =>
    !unattended.includes(node) && (flashable.includes(node) || canUpdate(ends(node)));
  const byHand = differing.filter((node) => !isReached(node));
  const moving = differing.filter(isReached);
  const bystanders = namesIn(to.plan.nodes).filter(
    (node) => isReached(node) && !differing.includes(node),
  );
  const rebuilt = moving.filter((node) => {
    const [before, after] = ends(node);
    return before && after && before.platform.name !== after.platform.name;
  });
  const unbridged = moving.filter(
    (node) => request.unbridged?.includes(node) || needsTwoOfOneKind(from.plan, to.plan, node),
  );
  const sides = { from: from.plan, to: to.plan };
  const { waves, unmet } = schedule(sides, moving, [...unbridged, ...rebuilt]);

  const endOf = (design: Design, node: string) => sketchOf(design, node) && design;
  const running = new Map<string, Source | undefined>(
    moving.map((node) => [node, endOf(from, node)]),
  );
  const taken = new Map<string, Step[]>();
  const advance = (node: string, steps: Step[]): OutlinedMove[] => {
    taken.set(node, [...(taken.get(node) ?? []), ...steps]);
    const before = running.get(node);
    const isLast = steps.some(({ kind }) => kind === "leave");
    const after = isLast ? endOf(to, node) : between(from, to, node, taken.get(node) ?? []);
    const isSame = areAlike(before && sketchOf(before, node), after && sketchOf(after, node));
    if (isSame && !(isLast && before === from)) return [];
    running.set(node, after);
    return [{ node, before, after }];
  };
  const outlined = waves.map(({ stage, steps }) => ({
    stage,
    moves: [...groupBy(steps, ({ node }) => node)].flatMap(([node, own]) => advance(node, own)),
  }));
  const needed = outlined.flatMap(({ stage, moves }) =>
    withoutDeadlocks(moves, [from.plan, to.plan]).map((some) => ({ stage, moves: some })),
  );
  return { from, to, waves: needed, byHand, bystanders, unbridged, unmet };
}

/** The new release itself, as soon as the steps that are left would change nothing. */
function between(from: Design, to: Design, node: string, taken: Step[]): Source {
  const plan = bridgeFor(from, to, node, taken);
  const bridge = { plan, files: to.files, earlierFiles: from.files };
  return areAlike(sketchOf(bridge, node), sketchOf(to, node)) ? to : bridge;
}

/** A board has the hardware for one network of each kind, so no image of it drives two. */
function needsTwoOfOneKind(from: Plan, to: Plan, name: string): boolean {
  const [before, after] = [from, to].map((plan) => {
    const node = findNamed(plan.nodes, name);
    const routed = node && isBoard(node) ? routedNetworks(plan, node) : [];
    return [...routed].map((network) => named(plan.networks, network));
  });
  return (before ?? []).some((old) =>
    after?.some((next) => next.kind === old.kind && next.name !== old.name),
  );
}

function tabsIn(...designs: Design[]): string[] {
  const nodes = designs.flatMap(({ plan }) => plan.nodes);
  return namesIn(nodes.filter(isTab));
}

/** A board needs its updater before and after. */
function canUpdate([before, after]: (PlannedNode | undefined)[]): boolean {
  if (![before, after].some((node) => node && isBoard(node))) return true;
  return Boolean(before?.updates && after?.updates && before.platform.name === after.platform.name);
}
