// What one release's calls need that the other release does not give.

import { distinct } from "@ambience/basics";
import { memoize } from "@ambience/lidl-lang";
import {
  allRoutes,
  findNamed,
  forwardersOn,
  isBoard,
  lastHopOf,
  named,
  type Plan,
  sleepRolesOf,
} from "@ambience/manifest-model";
import { isUnderstood, type Use } from "./uses.ts";

/** The instances and the nodes on its routes that would not serve this use, were they as in `other`. */
export function lacking(use: Use, plan: Plan, other: Plan) {
  const home = named(plan.instances, use.server).node;
  const isServed =
    findNamed(other.instances, use.server)?.node === home && isUnderstood(use, other);
  const knownFacts = findNamed(other.nodes, home)?.facts ?? [];
  const facts = (use.isConstrained && named(plan.nodes, home).facts) || [];
  const measurers = facts.flatMap(({ name, instance }) =>
    knownFacts.some((known) => known.name === name && known.instance === instance) ? [] : instance,
  );
  const carriers = use.routes.flatMap((route) => [
    ...(routeNames(other).has(String(route)) ? [] : forwardersOn(route)),
    ...(isHeardAtItsEnd(route, other) ? [] : [home]),
  ]);
  return {
    instances: [...(isServed ? [] : [use.server]), ...measurers],
    carriers: distinct(carriers),
  };
}

const routeNames = memoize((plan: Plan) => new Set(allRoutes(plan).map(String)));

function isHeardAtItsEnd(route: string[], plan: Plan): boolean {
  const [neighbour = "", network = "", name = ""] = lastHopOf(route);
  const isLinked = (node: string) =>
    findNamed(plan.nodes, node)?.links.some((link) => link.network === network);
  if (!isLinked(name)) return false;
  const server = named(plan.nodes, name);
  if (server.sleep) {
    const { woken } = sleepRolesOf(plan, server);
    return woken.some((known) => String(lastHopOf(known)) === String(lastHopOf(route)));
  }
  // A server answers where a frame came from, but a host takes frames only from its neighbours.
  const hearsAnyone = isBoard(server) && named(plan.networks, network).kind !== "udp";
  return hearsAnyone || isLinked(neighbour) === true;
}
