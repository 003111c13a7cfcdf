// Cheapest routes, by Dijkstra's search backwards from the server. Going backwards makes a tie
// local: two routes from one node that agree on their first hop agree on the rest.

import { groupBy } from "../collections.ts";
import { compareNames } from "../names.ts";
import type { PlannedNetwork, PlannedNode } from "../plan-types.ts";
import { Heap } from "./heap.ts";

/** Any of its callers reaches any of its servers in one hop. */
interface Medium {
  network: string;
  /** In thousandths, so that sums of fractions tie exactly. */
  cost: number;
  /** The callers that can pass a call on. The rest matter only as the start of a route. */
  relays: Station[];
}

interface Station {
  name: string;
  relay: boolean;
  callsOn: Medium[];
  servesOn: Set<Medium>;
  /** Those of `servesOn` over which another relay can call it. */
  fedBy: Medium[];
}

/** A route's first hop, with the totals of the whole route. */
interface Hop {
  medium: Medium;
  to: Station;
  rest?: Hop;
  cost: number;
  hops: number;
}

/** What a route must keep clear of. */
export interface Outage {
  networks: string[];
  nodes: string[];
}

export const nothingDown: Outage = { networks: [], nodes: [] };

function compareRoutes(a: Hop, b: Hop): number {
  return (
    a.cost - b.cost ||
    a.hops - b.hops ||
    compareNames(a.medium.network, b.medium.network) ||
    compareNames(a.to.name, b.to.name)
  );
}

export function isTab(node: PlannedNode): boolean {
  return node.platform.name === "browser";
}

export class Router {
  #stations = new Map<string, Station>();

  constructor(networks: Iterable<PlannedNetwork>, nodes: Iterable<PlannedNode>) {
    const links = [...nodes].flatMap((node) => {
      const station: Station = {
        name: node.name,
        relay: node.links.length > 1,
        callsOn: [],
        servesOn: new Set(),
        fedBy: [],
      };
      this.#stations.set(node.name, station);
      return node.links.map((link) => ({ ...link, station, tab: isTab(node) }));
    });
    const members = groupBy(links, (link) => link.network);
    for (const { name, kind, cost } of networks) {
      const all = members.get(name) ?? [];
      const connect = (callers: typeof all, servers: typeof all) => {
        const medium: Medium = { network: name, cost: Math.round(cost * 1000), relays: [] };
        for (const { role, station } of callers)
          if (role !== "serves") station.callsOn.push(medium);
        for (const { role, station } of servers) if (role !== "calls") station.servesOn.add(medium);
      };
      // Tabs cannot listen, so two of them need a third member to pass their calls on.
      const tabs = kind === "websocket" ? all.filter(({ tab }) => tab) : [];
      if (tabs.length < 2) connect(all, all);
      else {
        const listeners = all.filter(({ tab }) => !tab);
        connect(tabs, listeners);
        connect(listeners, all);
        for (const { station } of listeners) station.relay = true;
      }
    }
    for (const station of this.#stations.values()) {
      if (station.relay) for (const medium of station.callsOn) medium.relays.push(station);
    }
    for (const station of this.#stations.values()) {
      station.fedBy = [...station.servesOn].filter(({ relays }) =>
        relays.some((r) => r !== station),
      );
    }
  }

  /** For each of the other nodes in `clients` that has a route: node, network, node, ... */
  routesTo(server: string, clients: Iterable<string>, down = nothingDown): Map<string, string[]> {
    const target = this.#stations.get(server);
    const starts = [...new Set(clients)].flatMap((name) => this.#stations.get(name) ?? []);
    const found = target && search(target, starts, down);
    const routes = new Map<string, string[]>();
    for (const start of starts) {
      const path = [start.name];
      for (let hop = found?.get(start); hop; hop = hop.rest) {
        path.push(hop.medium.network, hop.to.name);
      }
      if (path.length > 1) routes.set(start.name, path);
    }
    return routes;
  }
}

/** Visits only relays and `starts`, and stops as soon as each of `starts` has its route. */
function search(target: Station, starts: Station[], down: Outage): Map<Station, Hop | undefined> {
  const found = new Map<Station, Hop | undefined>([[target, undefined]]);
  const waiting = new Set(starts.filter((start) => start !== target));
  const leaves = groupBy(
    starts.filter(({ relay }) => !relay),
    ({ callsOn }) => callsOn[0],
  );
  const best = new Map<Medium, Hop>();
  const queue = new Heap(compareRoutes);

  const offer = (medium: Medium, to: Station, rest?: Hop) => {
    if (down.networks.includes(medium.network) || down.nodes.includes(to.name)) return;
    const cost = medium.cost + (rest?.cost ?? 0);
    const hop = { medium, to, rest, cost, hops: 1 + (rest?.hops ?? 0) };
    const rival = best.get(medium);
    if (rival && compareRoutes(rival, hop) <= 0) return;
    best.set(medium, hop);
    queue.push(hop);
  };
  const expand = (station: Station, rest?: Hop) => {
    for (const medium of station.fedBy) offer(medium, station, rest);
    for (const medium of leaves.size < station.servesOn.size ? leaves.keys() : station.servesOn) {
      if (medium && leaves.has(medium) && station.servesOn.has(medium))
        offer(medium, station, rest);
    }
  };

  expand(target);
  for (let hop = queue.pop(); hop; hop = queue.pop()) {
    if (best.get(hop.medium) !== hop) continue;
    const callers = hop.medium.relays.concat(leaves.get(hop.medium) ?? []);
    const reached = callers.filter((station) => !found.has(station));
    for (const station of reached) {
      found.set(station, hop);
      waiting.delete(station);
    }
    if (waiting.size === 0) break;
    for (const station of reached) if (station.relay) expand(station, hop);
  }
  return found;
}
