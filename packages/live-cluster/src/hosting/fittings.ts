import { isBoard, type Plan, type PlannedNode } from "@ambience/manifest-model";
import { deviceOf, kindOf, linesOf, neighboursOf, portOfBoard } from "../wiring.ts";

/** All that a node's host is made for, as a text. A node whose fittings change needs another host. */
export function fittingsOf(plan: Plan, node: PlannedNode): string {
  // A wasm node opens and closes its sockets as it runs.
  const fixed = node.platform.port.cpu === "wasm32" ? [] : node.links;
  const links = fixed.map(({ network, address }) => [network, kindOf(plan, network), address]);
  const lines = linesOf(plan, node).map((network) => [
    network,
    kindOf(plan, network),
    deviceOf(plan, node, network),
    neighboursOf(plan, node.name, network).map(({ name }) => name),
  ]);
  const port = isBoard(node) ? portOfBoard(plan, node) : undefined;
  return JSON.stringify([node.platform.name, links, lines, port]);
}
