// Who is connected to whom, and by what, as the plan has it.

import type { NetworkKind, Plan, PlannedNode } from "@ambience/manifest-model";

export function isBoard(node: PlannedNode): boolean {
  return node.platform.memory !== undefined;
}

function isTab(node: PlannedNode): boolean {
  return node.platform.name === "browser";
}

export function kindOf(plan: Plan, network: string): NetworkKind | undefined {
  return plan.networks.find(({ name }) => name === network)?.kind;
}

export function neighboursOf(plan: Plan, node: string, network: string): PlannedNode[] {
  return plan.nodes.filter(
    ({ name, links }) => name !== node && links.some((link) => link.network === network),
  );
}

/** The networks on which some route enters or leaves the node. */
export function routedNetworks(plan: Plan, node: PlannedNode): Set<string> {
  const networks = plan.bindings.flatMap(({ path }) =>
    path.filter((_, at) => at % 2 === 1 && [path[at - 1], path[at + 1]].includes(node.name)),
  );
  return new Set(networks);
}

/** The serial network that a board's UART carries. The builder refuses routes over a second. */
export function consoleNetwork(plan: Plan, board: PlannedNode): string | undefined {
  return [...routedNetworks(plan, board)].find((network) => kindOf(plan, network) === "serial");
}

/** The links on which the node opens a socket of its own. A tab cannot listen. */
export function listeningLinks(plan: Plan, node: PlannedNode) {
  if (isTab(node) || isBoard(node)) return [];
  return node.links.flatMap((link) => {
    const kind = kindOf(plan, link.network);
    return kind === "udp" || kind === "websocket" ? [{ ...link, kind }] : [];
  });
}

/** Two neighbours share one WebSocket. A tab opens it, or else the first of them by name. */
export function dials(node: PlannedNode, neighbour: PlannedNode): boolean {
  return !isTab(neighbour) && (isTab(node) || node.name < neighbour.name);
}

/** The first `browser` node that a real tab can be: one whose routes need only WebSockets. */
export function chooseTab(plan: Plan): string | undefined {
  const needsOnlyWebSockets = (node: PlannedNode) =>
    [...routedNetworks(plan, node)].every((network) => kindOf(plan, network) === "websocket");
  return plan.nodes.find((node) => isTab(node) && needsOnlyWebSockets(node))?.name;
}
