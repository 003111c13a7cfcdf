// Who does what for the nodes that sleep. docs/guide/sleeping.md describes it.

import { groupBy } from "@ambience/basics";
import { compareNames, named } from "../names.ts";
import { allRoutes } from "./routes/fallbacks.ts";
import { type Route, routeAlong } from "./routing.ts";
import type { DutyCycle, Plan, PlannedNode } from "./types.ts";

/** A client that has not had its answer asks again thrice in this time, on a quick route. */
const LEAST_QUIET_MICROS = 150_000;
/** `least_burst` in kernel/node/overlay/route_set.cpp. */
const BURST_FRAMES = 16;

/** Each is a list of routes, as node, network, node, ... that end at a sleeper. */
export interface SleepRoles {
  /** Those that end at this node. */
  woken: string[][];
  /** Those on which it is the last to stay awake. It may be their client too. */
  held: string[][];
  /** Those that start at it. */
  called: string[][];
}

export const usualDeadlineMicros = 5e6;

/** Enough for a call to a sleeper, even if one waking is missed. */
export const deadlineFor = ({ everyMicros }: DutyCycle) => 2 * everyMicros + usualDeadlineMicros;

export const holderOf = (route: string[]) => route.at(-3) ?? "";

export function sleepRolesOf(plan: Plan, { name }: PlannedNode): SleepRoles {
  const sleepers = new Set(plan.nodes.filter((node) => node.sleep).map((node) => node.name));
  const routes = sleepers.size > 0 ? allRoutes(plan) : [];
  const toSleepers = routes.filter((route) => sleepers.has(route.at(-1) ?? ""));
  return {
    woken: toSleepers.filter((route) => route.at(-1) === name),
    held: toSleepers.filter((route) => holderOf(route) === name),
    called: toSleepers.filter((route) => route[0] === name),
  };
}

/** A holder, a network and a sleeper. */
export const lastHopOf = (route: string[]) => route.slice(-3);

/** All that a node's table says of sleep. Nothing, if it has no part in any. */
export function sleepDutiesOf(plan: Plan, node: PlannedNode) {
  const { woken, held, called } = sleepRolesOf(plan, node);
  if (!node.sleep && held.length === 0 && called.length === 0) return undefined;
  const holders = byLastHop(woken).map(({ last }) => {
    const { path, roundTripMicros } = routeAlong(plan, last);
    return { path, roundTripMicros };
  });
  const sleepers = byLastHop(held).map(({ last, sharing }) => {
    const { name, sleep } = named(plan.nodes, last.at(-1) ?? "");
    return {
      name,
      lastHop: routeAlong(plan, last),
      everyMicros: sleep?.everyMicros ?? 0,
      quietMicros: Math.max(...sharing.map((path) => quietMicros(routeAlong(plan, path)))),
      // A board's updater is for its gateway alone.
      services: plan.instances.flatMap((each) =>
        each.node === name && !each.inKernel ? each.name : [],
      ),
    };
  });
  return { cycle: node.sleep, holders, sleepers, held, called };
}

/** In the order of the sleepers' names. */
function byLastHop(routes: string[][]) {
  return [...groupBy(routes, (route) => lastHopOf(route).reverse().join(" "))]
    .sort(([a], [b]) => compareNames(a, b))
    .map(([name, sharing]) => ({ last: name.split(" ").reverse(), sharing }));
}

/** After so long with nothing from a route, no exchange on it is under way. */
function quietMicros({ roundTripMicros, frameMicros }: Route): number {
  return LEAST_QUIET_MICROS + 2 * roundTripMicros + BURST_FRAMES * frameMicros;
}

/**
 * Whether its kernel has the part that sleeps, holds and waits. Only a board is short of room, so
 * any other node is ready for whichever service may move to a sleeper.
 */
export function knowsOfSleep(plan: Plan, node: PlannedNode): boolean {
  if (node.links.length === 0) return false;
  if (!node.platform.memory) return plan.nodes.some(({ sleep }) => sleep);
  const { held, called } = sleepRolesOf(plan, node);
  return Boolean(node.sleep ?? node.isHolder) || held.length > 0 || called.length > 0;
}
