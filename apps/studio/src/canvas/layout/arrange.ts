// Automatic layout. ELK puts the cards in columns along the calls, and the networks then go under
// their members, as they do when they have no saved position.

import type { ELK, ElkNode } from "elkjs/lib/elk-api.js";
import type { Layout } from "../../project/layout.ts";
import type { Model } from "../../project/project.ts";
import { columnGap, type Drawing, draw, pin, rowGap, snap, usualHeight } from "./drawing.ts";

/** Each pair of nodes once: along the routes, and then to the other members of each network. */
function neighbours({ manifest, bindings }: Model): [string, string][] {
  const pairs = new Map<string, [string, string]>();
  const joined = new Set<string>();
  const add = (from = "", network = "", to = "") => {
    pairs.set([from, to].sort().join(), [from, to]);
    joined.add(`${from} ${network}`).add(`${to} ${network}`);
  };
  for (const { path } of bindings) {
    for (let at = 0; at + 2 < path.length; at += 2) add(...path.slice(at, at + 3));
  }
  for (const { name: network } of manifest.networks) {
    const members = manifest.nodes.filter(({ networks }) =>
      networks.some((it) => it.name === network),
    );
    for (const [index, { name }] of members.entries()) {
      const other = members[index - 1] ?? members[1];
      if (other && !joined.has(`${name} ${network}`)) add(other.name, network, name);
    }
  }
  return [...pairs.values()];
}

export async function arrange(elk: ELK, { cards }: Drawing, model: Model): Promise<Layout> {
  const graph: ElkNode = {
    id: "(all)",
    layoutOptions: {
      "elk.algorithm": "layered",
      "elk.padding": "[top=0,left=0,bottom=0,right=0]",
      "elk.spacing.nodeNode": `${rowGap}`,
      "elk.spacing.componentComponent": `${rowGap}`,
      "elk.layered.spacing.nodeNodeBetweenLayers": `${columnGap}`,
      // The studio draws the wires itself, so ELK's need no room.
      "elk.edgeRouting": "POLYLINE",
      "elk.spacing.edgeEdge": "0",
      "elk.layered.spacing.edgeEdgeBetweenLayers": "0",
      // Otherwise all the clients of one server would make one tall column.
      "elk.layered.layering.strategy": "COFFMAN_GRAHAM",
      "elk.layered.layering.coffmanGraham.layerBound": `${Math.ceil(Math.sqrt(cards.length))}`,
      "elk.layered.nodePlacement.strategy": "SIMPLE",
    },
    children: cards.map(({ card: { name, width, height } }) => {
      return { id: name, width, height: Math.max(height, usualHeight) };
    }),
    edges: neighbours(model).map(([from, to]) => {
      return { id: `${from} ${to}`, sources: [from], targets: [to] };
    }),
  };
  const { children = [] } = await elk.layout(graph);
  const node = new Map(children.map(({ id, x, y }) => [id, { x: snap(x), y: snap(y) }]));
  const hasFieldRows = cards.some(({ card }) => card.hasFieldRow);
  return pin(draw(model.manifest, model.services, { node, network: new Map() }, hasFieldRows));
}
