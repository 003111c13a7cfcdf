import {
  drivenNetwork,
  isBoard,
  isVm,
  largestBoardDatagram,
  type Plan,
  type PlannedNode,
} from "@ambience/manifest-model";

/** The udp network that a board's image drives, if it has one. */
export function ethernetOf(plan: Plan, node: PlannedNode): string | undefined {
  const network = isBoard(node) ? drivenNetwork(plan, node, "udp") : undefined;
  return network && network.mtu <= largestBoardDatagram ? network.name : undefined;
}

/** The udp networks on which the node has a card of its own, and not a host's socket. */
export function cardsOf(plan: Plan, node: PlannedNode): string[] {
  if (isVm(node)) return node.links.map(({ network }) => network);
  const network = ethernetOf(plan, node);
  return network === undefined ? [] : [network];
}
