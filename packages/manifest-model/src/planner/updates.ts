// Which boards take new images through the mesh, from which node, and over which route.

import { compareNames } from "../names.ts";
import { costOf } from "../plan/routes/router.ts";
import type { PlannedUpdates } from "../plan/types.ts";
import { canBeGateway } from "../plan/updates.ts";
import type { WrittenNode } from "../project/manifest.ts";
import type { Reader } from "../yaml/reader.ts";
import { quote } from "../yaml/report.ts";
import type { Scalar } from "../yaml/tree.ts";
import type { Topology } from "./topology.ts";

const gateways = "nodejs, linux or x86-64-vm node";

/** By board. */
export function planUpdates(
  reader: Reader,
  written: WrittenNode[],
  topology: Topology,
): Map<string, PlannedUpdates> {
  const planned = new Map<string, PlannedUpdates>();
  const { soundNodes, router, advise } = topology;
  const cost = costOf(topology.networks.values());

  for (const { name, updates } of written) {
    const board = topology.nodes.get(name.text);
    if (!updates || !board) continue;
    if (!board.platform.memory) {
      const message = `'updates' is for boards, and ${quote(board.name)} is a ${board.platform.name} node`;
      const hint = `remove it: an agent updates a ${gateways} without it`;
      reader.error(updates.key, "not-a-board", message, hint);
      continue;
    }
    const candidates = updates.via
      ? namedGateway(reader, updates.via, topology)
      : soundNodes.filter(({ platform }) => canBeGateway(platform)).map((node) => node.name);
    if (!candidates) continue;
    const [best] = [...router.routesTo(board.name, candidates)].sort(
      ([a, first], [b, second]) =>
        cost(first) - cost(second) || first.length - second.length || compareNames(a, b),
    );
    if (best) planned.set(board.name, { via: best[0], path: best[1] });
    else if (topology.complete) {
      const from = updates.via ? `node ${quote(updates.via.text)}` : `any ${gateways}`;
      const message = `no route for the updates of ${quote(board.name)} from ${from}`;
      const hint = candidates[0] ? advise(candidates[0], board.name) : `add a ${gateways}`;
      reader.error(updates.via ?? updates.key, "no-route", message, hint);
    }
  }
  return planned;
}

function namedGateway(reader: Reader, via: Scalar, { nodes }: Topology): string[] | undefined {
  if (!nodes.has(via.text)) return reader.unknown(via, "node", nodes.keys());
  const node = nodes.get(via.text);
  if (!node) return undefined;
  if (canBeGateway(node.platform)) return [node.name];
  const message = `updates come through a ${gateways}, and ${quote(node.name)} is a ${node.platform.name} node`;
  return reader.error(via, "bad-value", message, "name another, or write 'updates: true'");
}
