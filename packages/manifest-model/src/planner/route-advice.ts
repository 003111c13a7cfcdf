import { isTab } from "../plan/nodes.ts";
import { forwardersOn } from "../plan/paths.ts";
import { Router } from "../plan/routes/router.ts";
import type { PlannedNetwork, PlannedNode } from "../plan/types.ts";

type Networks = ReadonlyMap<string, PlannedNetwork>;

/** Gives a function that says what would create a missing route between two nodes. */
export function routeAdvice(networks: Networks, nodes: PlannedNode[]) {
  const byName = new Map(nodes.map((node) => [node.name, node]));
  let ignoringRoles: Router | undefined;
  let allAwake: Router | undefined;
  return (client: string, server: string): string | undefined => {
    allAwake ??= new Router(networks.values(), nodes.map(withoutSleep));
    const drowsy = allAwake.routesTo(server, [client]).get(client);
    if (drowsy) return sleepAdvice(drowsy, byName);
    ignoringRoles ??= new Router(networks.values(), nodes.map(withoutRoles));
    const path = ignoringRoles.routesTo(server, [client]).get(client);
    if (path) return roleAdvice(path, byName);
    const [from, to] = [byName.get(client), byName.get(server)];
    return from && to && linkAdvice(from, to, networks);
  };
}

function withoutRoles(node: PlannedNode): PlannedNode {
  return { ...node, links: node.links.map((link) => ({ ...link, role: "both" })) };
}

const withoutSleep = (node: PlannedNode): PlannedNode => ({ ...node, sleep: undefined });

function sleepAdvice(path: string[], nodes: ReadonlyMap<string, PlannedNode>): string {
  const between = forwardersOn(path).filter((name) => nodes.get(name)?.sleep);
  if (between.length === 0) {
    return `two nodes that sleep need one that stays awake to hold their calls: add one to '${path[1]}'`;
  }
  const names = between.map((name) => `'${name}'`).join(" and ");
  return `a node that sleeps passes no calls on: remove 'sleep' from ${names}, or add a node that stays awake beside it`;
}

function roleAdvice(path: string[], nodes: ReadonlyMap<string, PlannedNode>): string {
  const obstacles = new Set<string>();
  for (let at = 0; at + 2 < path.length; at += 2) {
    const [caller = "", network, server = ""] = path.slice(at, at + 3);
    for (const [name, obstacle] of [
      [caller, "serves"],
      [server, "calls"],
    ] as const) {
      const link = nodes.get(name)?.links.find((each) => each.network === network);
      if (link?.role === obstacle) obstacles.add(`'${name}' only ${obstacle} on '${network}'`);
    }
  }
  return `${[...obstacles].join(", and ")}: set 'role: both' there`;
}

function linkAdvice(from: PlannedNode, to: PlannedNode, networks: Networks): string {
  if (isTab(from) && isTab(to)) {
    return "tabs cannot listen: put a nodejs node on a websocket network with both of them";
  }
  for (const [member, joiner] of [
    [to, from],
    [from, to],
  ] as const) {
    const open = member.links.find(({ network }) =>
      joiner.platform.links.some((kind) => kind === networks.get(network)?.kind),
    );
    if (open) return `add '${open.network}' to the networks of '${joiner.name}'`;
  }
  const shared = from.platform.links.find((kind) => to.platform.links.includes(kind));
  if (shared) return `put '${from.name}' and '${to.name}' on one network of kind ${shared}`;
  return `${from.platform.name} and ${to.platform.name} have no kind of link in common: add a nodejs node on a network with each`;
}
