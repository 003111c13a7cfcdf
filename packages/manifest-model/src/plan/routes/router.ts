// Cheapest routes, by Dijkstra's search backwards from the server. Going backwards makes a tie
// local: two routes from one node that agree on their first hop agree on the rest.

import { groupBy } from "@ambience/basics";
import { inNameOrder } from "../../names.ts";
import { isTab } from "../nodes.ts";
import type { PlannedNetwork, PlannedNode, Role } from "../types.ts";
import { Branches } from "./branches.ts";
import { Heap } from "./heap.ts";

/** Any of its callers reaches any of its servers in one hop. */
interface Medium {
  network: string;
  /** These count up in name order. */
  index: number;
  /** In thousandths, so that sums of fractions tie exactly. */
  cost: number;
  coreCallers: Station[];
}

interface Station {
  name: string;
  index: number;
  coreLinks: Link[];
  /** A route may start or end at it, but not pass through. */
  sleeps: boolean;
}

interface Seat {
  station: Station;
  role: Role;
  tab: boolean;
}

interface Link {
  station: Station;
  network: string;
  callsOn?: Medium;
  servesOn: Medium[];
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
    a.cost - b.cost || a.hops - b.hops || a.medium.index - b.medium.index || a.to.index - b.to.index
  );
}

/** Gives a function for the cost of a path, in thousandths. */
export function costOf(networks: Iterable<PlannedNetwork>): (path: string[]) => number {
  const costs = new Map([...networks].map(({ name, cost }) => [name, Math.round(cost * 1000)]));
  return (path) =>
    path.reduce((total, name, index) => total + (index % 2 ? (costs.get(name) ?? 0) : 0), 0);
}

/** A network may have the name of a node. */
const endsOf = ({ station, network }: Link) => [station.name, ` ${network}`];

export class Router {
  readonly #stations = new Map<string, Station>();
  readonly #branches: Branches<Link>;
  #mediumCount = 0;

  constructor(networks: Iterable<PlannedNetwork>, nodes: Iterable<PlannedNode>) {
    const seats = inNameOrder(nodes).flatMap((node, index) => {
      const station: Station = { name: node.name, index, coreLinks: [], sleeps: !!node.sleep };
      this.#stations.set(node.name, station);
      return node.links.map(({ network, role }) => ({ network, role, station, tab: isTab(node) }));
    });
    const members = groupBy(seats, ({ network }) => network);
    const detours = new Set<string>();
    const links = inNameOrder(networks).flatMap((network) =>
      this.#linksOn(network, members.get(network.name) ?? [], detours),
    );
    this.#branches = new Branches(links, endsOf, detours);
    for (const link of this.#branches.core) {
      link.station.coreLinks.push(link);
      link.callsOn?.coreCallers.push(link.station);
    }
  }

  /** For each of the other nodes in `clients` that has a route: node, network, node, ... */
  routesTo(server: string, clients: Iterable<string>, down = nothingDown): Map<string, string[]> {
    const target = this.#stations.get(server);
    const others = [...new Set(clients)].filter((name) => name !== server);
    const starts = others.flatMap((name) => this.#stations.get(name) ?? []);
    const routes = new Map<string, string[]>();
    if (!target || starts.length === 0) return routes;
    const found = this.#search(target, starts, down);
    for (const start of starts) {
      const path = [start.name];
      for (let hop = found[start.index]; hop; hop = hop.rest) {
        path.push(hop.medium.network, hop.to.name);
      }
      if (path.length > 1) routes.set(start.name, path);
    }
    return routes;
  }

  /**
   * Tabs cannot listen, and a sleeper cannot hold another's calls. So two of either kind need a
   * third member to pass their calls on, and each kind calls on a medium of its own.
   */
  #linksOn(network: PlannedNetwork, seats: Seat[], detours: Set<string>): Link[] {
    const hasTabs = network.kind === "websocket" && seats.filter(({ tab }) => tab).length > 1;
    const hasSleepers = seats.filter(({ station }) => station.sleeps).length > 1;
    const kindOf = ({ tab, station }: Seat) =>
      Number(hasTabs && tab) | (Number(hasSleepers && station.sleeps) << 1);
    const kinds = [...new Set(seats.map(kindOf))];
    const media = new Map(kinds.map((kind) => [kind, this.#medium(network)]));
    return seats.map((seat) => {
      const link: Link = { station: seat.station, network: network.name, servesOn: [] };
      const reachable = [...media].flatMap(([kind, medium]) => (kind & kindOf(seat) ? [] : medium));
      if (seat.role !== "serves") link.callsOn = media.get(kindOf(seat));
      if (seat.role !== "calls") link.servesOn = reachable;
      const isRelay = !seat.station.sleeps && (hasSleepers || (hasTabs && !seat.tab));
      if (isRelay) for (const end of endsOf(link)) detours.add(end);
      return link;
    });
  }

  #medium({ name, cost }: PlannedNetwork): Medium {
    const index = this.#mediumCount++;
    return { network: name, index, cost: Math.round(cost * 1000), coreCallers: [] };
  }

  /** Gives hops by station. It visits the core and the branches of its ends, until each start has one. */
  #search(target: Station, starts: Station[], down: Outage): (Hop | undefined)[] {
    const nearby = new Set<Link>();
    for (const { name, coreLinks } of starts) {
      for (const link of [...coreLinks, ...this.#branches.between(name, target.name)]) {
        nearby.add(link);
      }
    }
    const nearbyCallers = groupBy(nearby, ({ callsOn }) => callsOn);
    const nearbyLinks = groupBy(nearby, ({ station }) => station);
    const found = new Array<Hop | undefined>(this.#stations.size);
    const best = new Array<Hop | undefined>(this.#mediumCount);
    const waiting = new Set(starts);
    const queue = new Heap(compareRoutes);

    const offer = ({ station: to, network, servesOn }: Link, rest?: Hop) => {
      if (down.networks.includes(network) || down.nodes.includes(to.name)) return;
      for (const medium of servesOn) {
        const cost = medium.cost + (rest?.cost ?? 0);
        const hop = { medium, to, rest, cost, hops: 1 + (rest?.hops ?? 0) };
        const rival = best[medium.index];
        if (rival && compareRoutes(rival, hop) <= 0) continue;
        best[medium.index] = hop;
        queue.push(hop);
      }
    };
    const expand = (station: Station, rest?: Hop) => {
      for (const link of station.coreLinks) offer(link, rest);
      for (const link of nearbyLinks.get(station) ?? []) offer(link, rest);
    };
    const reach = (station: Station, hop: Hop) => {
      if (station === target || found[station.index]) return;
      found[station.index] = hop;
      if (!station.sleeps) expand(station, hop);
    };

    expand(target);
    for (let hop = queue.pop(); hop; hop = queue.pop()) {
      if (best[hop.medium.index] !== hop) continue;
      for (const { station } of nearbyCallers.get(hop.medium) ?? []) {
        reach(station, hop);
        waiting.delete(station);
      }
      if (waiting.size === 0) break;
      for (const station of hop.medium.coreCallers) reach(station, hop);
    }
    return found;
  }
}
