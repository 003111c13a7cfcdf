// Who is connected to whom, and by what, as the plan has it.

import {
  drivenNetwork,
  isBoard,
  isTab,
  isVm,
  type NetworkKind,
  type Plan,
  type PlannedNode,
} from "@ambience/manifest-model";

export function nodeOf(plan: Plan, name: string): PlannedNode {
  const node = plan.nodes.find((each) => each.name === name);
  if (!node) throw new Error(`The plan has no node ${name}.`);
  return node;
}

export function kindOf(plan: Plan, network: string): NetworkKind | undefined {
  return plan.networks.find(({ name }) => name === network)?.kind;
}

export function neighboursOf(plan: Plan, node: string, network: string): PlannedNode[] {
  return plan.nodes.filter(
    ({ name, links }) => name !== node && links.some((link) => link.network === network),
  );
}

/** The networks on which the node has a byte stream. A board's is its console. */
export function linesOf(plan: Plan, node: PlannedNode): string[] {
  const networks = node.links.map(({ network }) => network);
  const isSerial = (network: string) => kindOf(plan, network) === "serial";
  const hasTwoEnds = (network: string) => neighboursOf(plan, node.name, network).length <= 1;
  if (!isBoard(node)) {
    return networks.filter(
      (network) => kindOf(plan, network) === "xbee" || (isSerial(network) && hasTwoEnds(network)),
    );
  }
  const onUart = drivenNetwork(plan, node, "serial")?.name;
  return onUart !== undefined && hasTwoEnds(onUart) ? [onUart] : [];
}

/** The network of the XBee module on a board's second UART. */
export function xbeeOfBoard(plan: Plan, node: PlannedNode): string | undefined {
  return isBoard(node) ? drivenNetwork(plan, node, "xbee")?.name : undefined;
}

export function addressOn(node: PlannedNode, network: string): string | undefined {
  return node.links.find((link) => link.network === network)?.address;
}

/** The serial port of a board that is plugged in, which either end of its line may name. */
export function portOfBoard(plan: Plan, board: PlannedNode): string | undefined {
  const [network] = linesOf(plan, board);
  if (network === undefined) return undefined;
  const others = neighboursOf(plan, board.name, network).filter((other) => !isBoard(other));
  return [board, ...others].map((end) => addressOn(end, network)).find(Boolean);
}

/** Whether the network is a serial line with a board at one end. */
function leadsToBoard(plan: Plan, network: string): boolean {
  return plan.nodes.some((node) => isBoard(node) && linesOf(plan, node).includes(network));
}

/** The serial port that is the node's line. A board's is its host's, for it has the owner too. */
export function deviceOf(plan: Plan, node: PlannedNode, network: string): string | undefined {
  return isBoard(node) || leadsToBoard(plan, network) ? undefined : addressOn(node, network);
}

/** The links on which the node opens a socket of its own. A tab cannot, and the rest have cards. */
export function listeningLinks(plan: Plan, node: PlannedNode) {
  if (isTab(node) || isBoard(node) || isVm(node)) return [];
  return node.links.flatMap((link) => {
    const kind = kindOf(plan, link.network);
    return kind === "udp" || kind === "websocket" ? [{ ...link, kind }] : [];
  });
}

/** Two neighbours share one WebSocket. A tab opens it, or else the first of them by name. */
export function dials(node: PlannedNode, neighbour: PlannedNode): boolean {
  return !isTab(neighbour) && (isTab(node) || node.name < neighbour.name);
}
