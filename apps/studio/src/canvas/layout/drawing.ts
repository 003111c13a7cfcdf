// Puts every card and network somewhere, with none on top of another.

import { sum } from "@ambience/basics";
import type { Manifest, ServiceDefinition } from "@ambience/manifest-model";
import type { Layout, Point } from "../../project/layout.ts";
import { keyOf } from "../../shell/view.ts";
import { networkFacts } from "../../wording.ts";
import { type Card, cardsOf, metrics, strays } from "./cards.ts";
import { bottom, centre, overlaps, type Rect, type Size, shifted } from "./geometry.ts";
import { clearance, freeOffset, pushed } from "./room.ts";
import { textWidth, widthFor } from "./text-width.ts";

export type Network = Manifest["networks"][number];

export interface Drawing {
  cards: { card: Card; rect: Rect }[];
  networks: { network: Network; rect: Rect }[];
}

/** What has a position of its own. */
export interface Box {
  entity: { kind: keyof Layout; name: string };
  rect: Rect;
}

export const gridStep = 8;
export const snap = (value = 0) => Math.round(value / gridStep) * gridStep;
export const leastNetworkSize: Size = { width: 136, height: 44 };
export const columnGap = 72;
/** Rows are laid out for cards at least this tall, so that most moves shift nothing else. */
export const usualHeight = 208;
const networkGap = 24;
/** It has room for a network. */
export const rowGap = 2 * networkGap + leastNetworkSize.height + 24;

function sizeOf(network: Network): Size {
  const texts = [textWidth(network.name, 13), textWidth(networkFacts(network), 10)];
  const needs = texts.map((width) => width + 54);
  return { ...leastNetworkSize, width: widthFor(needs, leastNetworkSize.width, 320) };
}

/** Gives the cells of a grid in turn, but for those that are taken. */
function gridFor(cards: Card[], taken: Rect[]): (size: Size) => Rect {
  const columns = Math.max(3, Math.ceil(Math.sqrt(cards.length)));
  const columnPitch = Math.max(...cards.map(({ width }) => width)) + columnGap;
  const rowPitch = Math.max(usualHeight, ...cards.map(({ height }) => height)) + rowGap;
  let cell = 0;
  return ({ width, height }) => {
    for (; ; cell++) {
      const x = (cell % columns) * columnPitch;
      const rect = { x, y: Math.floor(cell / columns) * rowPitch, width, height };
      if (!taken.some((other) => overlaps(rect, other, clearance))) return rect;
    }
  };
}

/** Centred under the first row of its members. With none it waits between two columns. */
function networkPlace(size: Size, members: Rect[], index: number): Rect {
  const top = members.length === 0 ? 0 : Math.min(...members.map(({ y }) => y));
  const row = members.filter(({ y }) => y < top + usualHeight);
  const middle =
    members.length === 0
      ? (index + 0.5) * (metrics.cardWidth + columnGap) + metrics.cardWidth / 2
      : sum(members.map((member) => centre(member).x)) / members.length;
  const y = Math.max(top + usualHeight, ...row.map(bottom)) + networkGap;
  return { x: Math.round(middle - size.width / 2), y, ...size };
}

export function draw(
  manifest: Manifest,
  services: ServiceDefinition[],
  layout: Layout,
  hasFieldRows = false,
): Drawing {
  const cards = cardsOf(manifest, services, hasFieldRows);
  const taken: Rect[] = [];
  const claim = (rect: Rect) => {
    taken.push(rect);
    return rect;
  };

  const saved = [
    ...cards.map((card) => ({ owner: card, size: card, at: layout.node.get(card.name) })),
    ...manifest.networks.map((network) => {
      return { owner: network, size: sizeOf(network), at: layout.network.get(network.name) };
    }),
  ].flatMap(({ owner, size: { width, height }, at }) =>
    at ? { owner, rect: { x: at.x, y: at.y, width, height } } : [],
  );
  // From the top left, so that a card which has grown pushes what is under it or beside it.
  saved.sort((a, b) => a.rect.x + a.rect.y - b.rect.x - b.rect.y);
  const placed = new Map<Card | Network, Rect>(
    saved.map(({ owner, rect }) => [owner, claim(pushed(rect, taken))]),
  );

  const nextCell = gridFor(cards, taken);
  const placedCards = cards.map((card) => ({
    card,
    rect: placed.get(card) ?? claim(nextCell(card)),
  }));
  const placeNetwork = (network: Network, index: number) => {
    const members = placedCards
      .filter((_, node) => manifest.nodes[node]?.networks.some(({ name }) => name === network.name))
      .map(({ rect }) => rect);
    const wanted = networkPlace(sizeOf(network), members, index);
    return claim(shifted(wanted, freeOffset([wanted], taken, 2 * clearance)));
  };
  const networks = manifest.networks.map((network, index) => {
    return { network, rect: placed.get(network) ?? placeNetwork(network, index) };
  });
  return { cards: placedCards, networks };
}

export function boxesOf({ cards, networks }: Drawing): Box[] {
  return [
    ...cards
      .filter(({ card }) => card.name !== strays)
      .map(({ card: { name }, rect }): Box => ({ entity: { kind: "node", name }, rect })),
    ...networks.map(({ network: { name }, rect }): Box => {
      return { entity: { kind: "network", name }, rect };
    }),
  ];
}

/** The layout that keeps everything where it is now, with any more boxes. */
export function pin(drawing: Drawing, more: Box[] = []): Layout {
  const boxes = [...boxesOf(drawing), ...more];
  const positions = (kind: keyof Layout) =>
    new Map(
      boxes.flatMap(({ entity, rect }) => (entity.kind === kind ? [[entity.name, rect]] : [])),
    );
  return { node: positions("node"), network: positions("network") };
}

/** Some cards and networks, by `keyOf`, and how far they have gone. */
export interface Move {
  keys: ReadonlySet<string>;
  by: Point;
}

export function withMove({ cards, networks }: Drawing, { keys, by }: Move): Drawing {
  const move = <T extends { rect: Rect }>(box: T, entity: Box["entity"]) =>
    keys.has(keyOf(entity)) ? { ...box, rect: shifted(box.rect, by) } : box;
  return {
    cards: cards.map((box) => move(box, { kind: "node", name: box.card.name })),
    networks: networks.map((box) => move(box, { kind: "network", name: box.network.name })),
  };
}

/** The drawing once a move has ended. What moved gives way to what stayed. */
export function settled(drawing: Drawing, move: Move, gap?: number): Drawing {
  const moved = withMove(drawing, move);
  const rects = (isMoved: boolean) =>
    boxesOf(moved).flatMap(({ entity, rect }) =>
      move.keys.has(keyOf(entity)) === isMoved ? rect : [],
    );
  return withMove(moved, { keys: move.keys, by: freeOffset(rects(true), rects(false), gap) });
}
