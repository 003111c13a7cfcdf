// Puts every card and network somewhere, with none on top of another.

import type { Manifest, ServiceDefinition } from "@ambience/manifest-model";
import type { Layout, Point } from "../project/layout.ts";
import { type Card, cardsOf, metrics, strays } from "./cards.ts";
import { bottom, centre, overlaps, type Rect, type Size } from "./geometry.ts";

export type Network = Manifest["networks"][number];

export interface Drawing {
  cards: { card: Card; rect: Rect }[];
  networks: { network: Network; rect: Rect }[];
}

export const networkSize: Size = { width: 136, height: 44 };
const clearance = 16;
const columnPitch = metrics.cardWidth + 64;
/** Rows are laid out for cards at least this tall, so that most moves shift nothing else. */
const usualHeight = 208;
const networkGap = 24;
const rowGap = 2 * networkGap + networkSize.height + 24;

/** Takes the first free place at or below `wanted`. */
function claim(taken: Rect[], wanted: Rect): Rect {
  const blocker = taken.find((other) => overlaps(wanted, other, clearance));
  if (blocker) return claim(taken, { ...wanted, y: bottom(blocker) + clearance });
  taken.push(wanted);
  return wanted;
}

function claimCell(taken: Rect[], { width, height }: Size, cards: Card[]): Rect {
  const columns = Math.max(3, Math.ceil(Math.sqrt(cards.length)));
  const rowPitch = Math.max(usualHeight, ...cards.map((card) => card.height)) + rowGap;
  for (let cell = 0; ; cell++) {
    const x = (cell % columns) * columnPitch;
    const rect = { x, y: Math.floor(cell / columns) * rowPitch, width, height };
    if (!taken.some((other) => overlaps(rect, other, clearance))) return claim(taken, rect);
  }
}

/** Centred under the first row of its members. With none it waits between two columns. */
function networkPlace(members: Rect[], index: number): Point {
  const top = members.length === 0 ? 0 : Math.min(...members.map(({ y }) => y));
  const row = members.filter(({ y }) => y < top + usualHeight);
  const middle =
    members.length === 0
      ? (index + 0.5) * columnPitch + metrics.cardWidth / 2
      : members.reduce((sum, member) => sum + centre(member).x, 0) / members.length;
  return {
    x: Math.round(middle - networkSize.width / 2),
    y: Math.max(top + usualHeight, ...row.map(bottom)) + networkGap,
  };
}

export function draw(manifest: Manifest, services: ServiceDefinition[], layout: Layout): Drawing {
  const cards = cardsOf(manifest, services);
  const taken: Rect[] = [];

  // From the top down, so that a card which has grown pushes what is under it.
  const saved = [
    ...cards.map((card) => ({ owner: card, size: card, at: layout.node.get(card.name) })),
    ...manifest.networks.map((network) => {
      return { owner: network, size: networkSize, at: layout.network.get(network.name) };
    }),
  ].sort((a, b) => (a.at?.y ?? 0) - (b.at?.y ?? 0));
  const placed = new Map<Card | Network, Rect>();
  for (const { owner, size, at } of saved) {
    if (at) placed.set(owner, claim(taken, { ...at, width: size.width, height: size.height }));
  }

  const placedCards = cards.map((card) => {
    return { card, rect: placed.get(card) ?? claimCell(taken, card, cards) };
  });
  const networks = manifest.networks.map((network, index) => {
    const members = placedCards
      .filter((_, node) => manifest.nodes[node]?.networks.some(({ name }) => name === network.name))
      .map(({ rect }) => rect);
    const wanted = { ...networkPlace(members, index), ...networkSize };
    return { network, rect: placed.get(network) ?? claim(taken, wanted) };
  });
  return { cards: placedCards, networks };
}

/** The layout that keeps everything where it is now. */
export function pin({ cards, networks }: Drawing): Layout {
  const nodes = cards.filter(({ card }) => card.name !== strays);
  return {
    node: new Map(nodes.map(({ card, rect }) => [card.name, rect])),
    network: new Map(networks.map(({ network, rect }) => [network.name, rect])),
  };
}
