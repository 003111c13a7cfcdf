// A small picture of a manifest: nodes in two rows, and their networks between them.

import { sum } from "@ambience/basics";
import type { Outline } from "@ambience/studio-api";

type OutlineNode = Outline["nodes"][number];

export const sketchSize = { width: 300, height: 150 };
export const boxSize = { width: 66, height: 42 };
const maxNodes = 7;
const maxNetworks = 6;

/** Each node next to one that it shares a network with, where there is one. */
function inChainOrder(nodes: OutlineNode[]): OutlineNode[] {
  const rest = nodes.toSorted((a, b) => a.networks.length - b.networks.length);
  const chain: OutlineNode[] = [];
  while (rest.length > 0 && chain.length < maxNodes) {
    const last = chain.at(-1)?.networks ?? [];
    const next = rest.findIndex(({ networks }) => networks.some((name) => last.includes(name)));
    chain.push(...rest.splice(Math.max(0, next), 1));
  }
  return chain;
}

/** Positions are centres. */
export function sketchOf(outline: Outline) {
  const { width, height } = sketchSize;
  const chain = inChainOrder(outline.nodes);
  const hasTwoRows = chain.length > 3;
  const lift = outline.networks.length > 0 ? 20 : 0;
  const step = hasTwoRows ? Math.min(62, (width - boxSize.width - 12) / (chain.length - 1)) : 92;
  const nodes = chain.map((node, index) => ({
    ...node,
    x: width / 2 + (index - (chain.length - 1) / 2) * step,
    y: height / 2 + (hasTwoRows ? (index % 2 ? 44 : -44) : -lift),
  }));
  const joined = outline.networks
    .map((name) => {
      const members = nodes.filter(({ networks }) => networks.includes(name));
      return { name, members, x: sum(members.map(({ x }) => x)) / members.length };
    })
    .filter(({ members }) => members.length > 0)
    .slice(0, maxNetworks)
    .sort((a, b) => a.x - b.x);
  const gap = 46;
  let least = gap / 2;
  const networks = joined.map((network, index) => {
    const x = Math.min(Math.max(network.x, least), width - (joined.length - index - 0.5) * gap);
    least = x + gap;
    return { ...network, x, y: height / 2 + (hasTwoRows ? 0 : 36) };
  });
  return { nodes, networks };
}
