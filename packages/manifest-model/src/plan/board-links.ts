import type { NetworkKind } from "../hardware/types.ts";
import { hasOwnIpStack } from "../platforms.ts";
import { hopOf, routingOf } from "./routing.ts";
import { sleepRolesOf } from "./sleep.ts";
import type { Plan, PlannedNetwork, PlannedNode } from "./types.ts";
import { updateWires } from "./updates.ts";

/** The networks on which the route of some binding, export or update enters or leaves the node. */
export function routedNetworks(plan: Plan, node: PlannedNode): Set<string> {
  if (plan.bridge?.node === node.name) return new Set(plan.bridge.networks);
  const networks = [...plan.bindings, ...plan.exports, ...updateWires(plan)].flatMap(({ path }) =>
    path.filter((_, at) => at % 2 === 1 && [path[at - 1], path[at + 1]].includes(node.name)),
  );
  return new Set(networks);
}

/** A real board has the hardware for one network of each kind: the first that it needs, if any. */
export function drivenNetwork(
  plan: Plan,
  board: PlannedNode,
  kind: NetworkKind,
): PlannedNetwork | undefined {
  const joined = plan.networks.filter(
    (each) => each.kind === kind && board.links.some(({ network }) => network === each.name),
  );
  const routed = routedNetworks(plan, board);
  return joined.find(({ name }) => routed.has(name)) ?? joined[0];
}

/**
 * The neighbours on a `udp` network that a board or a VM greets. A board that only calls this one
 * greets it instead, so adding one does not change this one's image.
 */
export function greetedBy(plan: Plan, node: PlannedNode, network: string): PlannedNode[] {
  const { routes, forwards } = routingOf(plan, node);
  const hops = [
    ...routes.map(({ first }) => first),
    ...forwards.flatMap(({ toServer, toClient }) => [toServer, toClient]),
    ...sleepRolesOf(plan, node).woken.map((path) => hopOf(path, path.length - 1, -1)),
  ];
  const sendsFirstTo = (other: PlannedNode) =>
    hops.some(({ link, neighbour }) => link === network && neighbour === other.name);
  return plan.nodes
    .filter((other) => other !== node && other.links.some((link) => link.network === network))
    .filter((other) => !hasOwnIpStack(other.platform) || sendsFirstTo(other));
}
