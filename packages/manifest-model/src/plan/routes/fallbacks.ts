// The routes that a node falls back on. Only a build needs them, so they are not in the plan, which
// is made again at every keystroke.

import { groupBy } from "@ambience/basics";
import { memoize } from "@ambience/lidl-lang";
import { compareNames } from "../../names.ts";
import type { Plan } from "../types.ts";
import { updateWires } from "../updates.ts";
import { costOf, nothingDown, type Outage, Router } from "./router.ts";

/** Between one pair of nodes. */
const maxRoutes = 8;
const maxSearches = 64;

/**
 * Every route of a plan, as node, network, node, ... Those between one pair of nodes are together:
 * the binding's or the export's own, and then its fallbacks, cheapest first.
 */
export const allRoutes = memoize((plan: Plan) => plan.bridge?.routes ?? routesTo(plan, () => true));

export type Routed = Pick<Plan, "networks" | "nodes" | "bindings" | "exports">;

/** Those that end at some of the nodes. */
export function routesTo(plan: Routed, isWanted: (server: string) => boolean): string[][] {
  const router = new Router(plan.networks, plan.nodes);
  const cost = costOf(plan.networks);
  const paths = [...plan.bindings, ...plan.exports, ...updateWires(plan)].flatMap(({ path }) =>
    path.length > 1 && isWanted(path.at(-1) ?? "") ? [path] : [],
  );

  const byServer = [...groupBy(paths, (path) => path.at(-1) ?? "")];
  return byServer
    .sort(([a], [b]) => compareNames(a, b))
    .flatMap(([server, incoming]) => {
      const clients = [...new Set(incoming.map(([client = ""]) => client))].sort(compareNames);
      return clients.flatMap((client) =>
        routesThroughOutages((down) => router.routesTo(server, [client], down).get(client)).sort(
          (a, b) => cost(a) - cost(b),
        ),
      );
    });
}

/** Takes down each part of the best route in turn, then each part of what replaces it, and so on. */
function routesThroughOutages(bestWithout: (down: Outage) => string[] | undefined): string[][] {
  const routes = new Map<string, string[]>();
  const outages = [nothingDown];
  for (const [searches, down] of outages.entries()) {
    if (searches === maxSearches || routes.size === maxRoutes) break;
    const path = bestWithout(down);
    if (!path || routes.has(path.join(" "))) continue;
    routes.set(path.join(" "), path);
    for (const [index, name] of path.slice(1, -1).entries()) {
      const kind = index % 2 === 0 ? "networks" : "nodes";
      outages.push({ ...down, [kind]: [...down[kind], name] });
    }
  }
  return [...routes.values()];
}
