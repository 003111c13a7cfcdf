// How each wire's calls travel.

import { groupBy } from "@ambience/basics";
import { compareNames } from "../names.ts";
import type { Binding } from "../plan/types.ts";
import type { Reader } from "../yaml/reader.ts";
import { quote } from "../yaml/report.ts";
import type { Placement } from "./placement.ts";
import type { Topology } from "./topology.ts";
import type { Wire } from "./wiring.ts";

export function bind(reader: Reader, wires: Wire[], { groupOf }: Placement, topology: Topology) {
  const placed = wires.flatMap((wire) => {
    const from = groupOf.get(wire.client);
    const to = groupOf.get(wire.server.text);
    return from && to ? { ...wire, from, to } : [];
  });
  const { router, advise } = topology;
  const bindings: Binding[] = [];
  for (const [node, incoming] of groupBy(placed, ({ to }) => to.node)) {
    const clients = incoming.map(({ from }) => from.node).filter((each) => each !== node);
    const routes = router.routesTo(node, clients);
    for (const { client, slot, server, limits, from, to } of incoming) {
      const kind = from === to ? "direct" : from.node === node ? "ipc" : "network";
      const path = kind === "network" ? routes.get(from.node) : [node];
      if (path) {
        bindings.push({ client, slot, server: server.text, kind, path, ...(limits && { limits }) });
      } else if (topology.complete && !reader.full) {
        const message = `no route from ${quote(client)} on node ${quote(from.node)} to ${quote(server.text)} on node ${quote(node)}`;
        reader.error(server, "no-route", message, advise(from.node, node));
      }
    }
  }
  return bindings.sort((a, b) => compareNames(a.client, b.client) || compareNames(a.slot, b.slot));
}
