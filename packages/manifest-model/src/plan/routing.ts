// What one node has to know of the plan's routes.

import { sum } from "@ambience/basics";
import { idOf, named } from "../names.ts";
import { networksOn } from "./paths.ts";
import { allRoutes } from "./routes/fallbacks.ts";
import type { Plan, PlannedNode } from "./types.ts";
import { updateWires } from "./updates.ts";

/** About the size of a frame with a few small arguments. */
const SMALL_FRAME_BYTES = 64;
/** What a holder adds to a request: `stamp` in kernel/node/sleep/frames.hpp. */
const STAMP_BYTES = 12;

export interface Hop {
  link: string;
  neighbour: string;
}

export interface Route {
  path: string[];
  first: Hop;
  mtu: number;
  roundTripMicros: number;
  leastRoundTripMicros: number;
  frameMicros: number;
}

export interface Routing {
  /** To each node that serves one of this node's instances, cheapest first. */
  routes: Route[];
  remotes: { instance: string; node: string }[];
  forwards: { path: string[]; toServer: Hop; toClient: Hop }[];
}

export const routeId = (path: string[]) => idOf(path.join(" "));

/** A node that only serves knows no route, so its image stays the same when its clients move. */
export function routingOf(plan: Plan, node: PlannedNode): Routing {
  const paths = allRoutes(plan);
  const routes = paths.filter(([from]) => from === node.name).map((path) => routeAlong(plan, path));
  const servers = new Map(
    [
      ...plan.bindings,
      ...updateWires(plan),
      ...plan.exports.map(({ instance, path }) => ({ server: instance, path })),
    ]
      .filter(({ path }) => path.length > 1 && path[0] === node.name)
      .map(({ server, path }) => [server, path.at(-1) ?? ""]),
  );
  const remotes = [...servers.keys()]
    .sort()
    .map((instance) => ({ instance, node: servers.get(instance) ?? "" }));
  const forwards = paths.flatMap((path) => {
    const at = path.findIndex((name, index) => index % 2 === 0 && name === node.name);
    if (at <= 0 || at === path.length - 1) return [];
    return [{ path, toServer: hopOf(path, at, 1), toClient: hopOf(path, at, -1) }];
  });
  return { routes, remotes, forwards };
}

export function hopOf(path: string[], from: number, direction: 1 | -1): Hop {
  return { link: path[from + direction] ?? "", neighbour: path[from + 2 * direction] ?? "" };
}

export function routeAlong(plan: Plan, path: string[]): Route {
  const links = networksOn(path).map((name) => named(plan.networks, name));
  const stamp = named(plan.nodes, path.at(-1) ?? "").sleep ? STAMP_BYTES : 0;
  const mtu = Math.min(
    ...links.map(({ mtu }, at) => (at === links.length - 1 ? mtu - stamp : mtu)),
  );
  const byteMicros = links.map(({ bitsPerSecond }) => 8e6 / bitsPerSecond);
  const delays = links.map(({ latencyMicros, jitterMicros }) => latencyMicros + jitterMicros);
  return {
    path,
    first: hopOf(path, 0, 1),
    mtu,
    roundTripMicros: toWord(2 * (sum(delays) + SMALL_FRAME_BYTES * sum(byteMicros))),
    leastRoundTripMicros: toWord(2 * sum(links.map(({ latencyMicros }) => latencyMicros))),
    frameMicros: toWord(mtu * Math.max(...byteMicros)),
  };
}

const toWord = (micros: number) => Math.min(Math.ceil(micros), 0xffff_ffff);
