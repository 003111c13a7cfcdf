import type { NetworkKind, Plan, PlannedNetwork, PlannedNode } from "./plan-types.ts";
import { updateWires } from "./updates.ts";

/** The networks on which the route of some binding, export or update enters or leaves the node. */
export function routedNetworks(plan: Plan, node: PlannedNode): Set<string> {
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
