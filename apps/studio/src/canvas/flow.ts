// Turns a drawing into React Flow's nodes and edges.

import { type Binding, kernelServices } from "@ambience/manifest-model";
import type { Edge, Node } from "@xyflow/react";
import type { Point } from "../project/layout.ts";
import type { Model } from "../project/project.ts";
import { bindingOf } from "../project/wiring.ts";
import { keyOf, type Link, type Wire } from "../shell/view.ts";
import { type Card, metrics } from "./layout/cards.ts";
import { type Drawing, type Move, type Network, withMove } from "./layout/drawing.ts";
import { type Rect, shifted } from "./layout/geometry.ts";
import { linkLine, routeAll, routeQuickly, type Terminal, wireLine } from "./layout/routes.ts";

/** What a slot shows of its wire. */
export interface SlotWire {
  side: "left" | "right";
  server: string;
  /** Absent if the wire cannot work. */
  binding?: Pick<Binding, "kind" | "path">;
}

/** `wires` are by `keyOf`. */
export type CardNode = Node<
  { card: Card; wires: Record<string, SlotWire>; isLinked: boolean },
  "node"
>;
export type NetworkNode = Node<{ network: Network; isLinked: boolean }, "network">;
export type FlowNode = CardNode | NetworkNode;

type Line<Type extends string, Data> = Omit<Edge, "data"> & {
  type: Type;
  data: Data & { points: Point[] };
};
export type WireEdge = Line<
  "wire",
  { thing: Wire; server: string; ends: [Terminal, Terminal]; binding?: Binding }
>;
export type LinkEdge = Line<"link", { thing: Link; ends: [card: Rect, network: Rect] }>;
export type FlowEdge = WireEdge | LinkEdge;

export interface Flow {
  nodes: FlowNode[];
  edges: FlowEdge[];
}

/** The handle that joins nodes and networks. Any other handle is a slot, named by its wire's key. */
export const joinHandle = "join";

/** A wire to a device ends at this line, above the device's widget. */
const nameLine = 24;

// React Flow wants each edge between two handles, though the courses here are our own.
const between = (source: string, target: string) => {
  return { source, target, sourceHandle: joinHandle, targetHandle: joinHandle };
};
const cardId = (name: string) => keyOf({ kind: "node", name });
const networkId = (name: string) => keyOf({ kind: "network", name });

/** By their nodes' ids. */
function rectsOf({ cards, networks }: Drawing): Map<string, Rect> {
  return new Map([
    ...cards.map(({ card, rect }) => [cardId(card.name), rect] as const),
    ...networks.map(({ network, rect }) => [networkId(network.name), rect] as const),
  ]);
}

function wiresOf(drawing: Drawing, model: Model): WireEdge[] {
  const services = drawing.cards.flatMap(({ card, rect }) =>
    card.groups.flatMap((group) =>
      group.services.map((service) => {
        return { ...service, node: card.name, card: rect, box: shifted(service.rect, rect) };
      }),
    ),
  );
  const devices = drawing.cards.flatMap(({ card, rect }) =>
    (card.devices?.rows ?? []).map(({ name, rect: row }) => {
      const box = { ...shifted(row, rect), height: nameLine };
      return { name, node: card.name, card: rect, box };
    }),
  );
  // A kernel serves these itself, so a wire to one ends just inside the card's header.
  const inKernels = drawing.cards.flatMap(({ card, rect }) =>
    [...kernelServices.keys()].map((kind) => {
      const box = { ...rect, x: rect.x + 1, width: rect.width - 2, height: metrics.header };
      return { name: `${card.name}.${kind}`, node: card.name, card: rect, box };
    }),
  );
  const servers = new Map(
    [...services, ...devices, ...inKernels].map((server) => [server.name, server]),
  );
  const wires = services.flatMap((client) =>
    client.slots.flatMap((slot) => {
      const server = servers.get(slot.target ?? "");
      return server ? { client, slot, server } : [];
    }),
  );
  return wires.map(({ client, slot, server }) => {
    const from = { card: client.card, box: client.box, y: client.card.y + slot.y };
    const y = server.box.y + Math.min(server.box.height, metrics.serviceRow) / 2;
    const to = { card: server.card, box: server.box, y };
    const thing: Wire = { kind: "wire", client: client.name, slot: slot.name };
    const binding = bindingOf(model, client.name, slot.name);
    return {
      id: keyOf(thing),
      type: "wire",
      ...between(cardId(client.node), cardId(server.node)),
      zIndex: 2,
      ariaLabel: `Wire from ${client.name}.${slot.name} to ${server.name}`,
      data: { thing, server: server.name, ends: [from, to], binding, points: [] },
    };
  });
}

function linksOf(drawing: Drawing, { manifest }: Model): LinkEdge[] {
  const rects = rectsOf(drawing);
  return manifest.nodes.flatMap(({ name: node, networks }) =>
    networks.flatMap(({ name: network }): LinkEdge | [] => {
      const [card, pill] = [rects.get(cardId(node)), rects.get(networkId(network))];
      if (!card || !pill) return [];
      const thing: Link = { kind: "link", node, network };
      return {
        id: keyOf(thing),
        type: "link",
        ...between(cardId(node), networkId(network)),
        zIndex: 0,
        ariaLabel: `Link from ${node} to ${network}`,
        data: { thing, ends: [card, pill], points: [] },
      };
    }),
  );
}

function lineOf({ type, data }: FlowEdge) {
  return type === "link"
    ? linkLine(...data.ends, data.thing.network)
    : wireLine(...data.ends, `${data.binding?.kind} ${data.server}`);
}

function withCourse<Each extends FlowEdge>(edge: Each, points: Point[] = []): Each {
  return { ...edge, data: { ...edge.data, points } };
}

let lastRouted: { key: string; courses: Point[][] } | undefined;

/** Most edits, such as to C++, move nothing, and then the last courses still hold. */
function routed(edges: FlowEdge[], boxes: Rect[]): FlowEdge[] {
  const lines = edges.map(lineOf);
  const key = JSON.stringify([lines, boxes]);
  if (lastRouted?.key !== key) lastRouted = { key, courses: routeAll(lines, boxes) };
  const { courses } = lastRouted;
  return edges.map((edge, index) => withCourse(edge, courses[index]));
}

function slotWireOf({
  points: [start],
  ends: [{ box }],
  server,
  binding,
}: WireEdge["data"]): SlotWire {
  const side = start?.x === box.x ? "left" : "right";
  return { side, server, binding: binding && { kind: binding.kind, path: binding.path } };
}

export function toFlow(drawing: Drawing, model: Model): Flow {
  const links = linksOf(drawing, model);
  const edges = routed([...links, ...wiresOf(drawing, model)], [...rectsOf(drawing).values()]);
  const linked = new Set(links.flatMap(({ source, target }) => [source, target]));
  const placed = ({ x, y, width, height }: Rect) => {
    return { position: { x, y }, width, height, measured: { width, height }, zIndex: 1 };
  };
  const cards = drawing.cards.map(({ card, rect }): CardNode => {
    const id = cardId(card.name);
    const wires = Object.fromEntries(
      edges.flatMap((edge) =>
        edge.type === "wire" && edge.source === id ? [[edge.id, slotWireOf(edge.data)]] : [],
      ),
    );
    // Left undefined, it is as the canvas says.
    const draggable = card.platform === undefined ? false : undefined;
    return {
      id,
      type: "node",
      ...placed(rect),
      draggable,
      data: { card, wires, isLinked: linked.has(id) },
    };
  });
  const networks = drawing.networks.map(({ network, rect }): NetworkNode => {
    const id = networkId(network.name);
    return { id, type: "network", ...placed(rect), data: { network, isLinked: linked.has(id) } };
  });
  return { nodes: [...cards, ...networks], edges };
}

/**
 * A frame of a move. Whatever it does not touch stays the same object, and so is not rendered
 * again. The other wires find their way round the moved boxes once those are dropped.
 */
export function flowDuring(move: Move, { nodes, edges }: Flow, drawing: Drawing): Flow {
  const { keys, by } = move;
  const boxes = [...rectsOf(withMove(drawing, move)).values()];
  const shift = ({ x, y }: Point) => ({ x: x + by.x, y: y + by.y });
  const rectOn = (id: string, rect: Rect) => (keys.has(id) ? shifted(rect, by) : rect);
  const endOn = (id: string, end: Terminal): Terminal =>
    keys.has(id)
      ? { card: shifted(end.card, by), box: shifted(end.box, by), y: end.y + by.y }
      : end;

  const stretched = edges.filter(
    ({ source, target }) => keys.has(source) !== keys.has(target),
  ).length;

  const follow = (edge: FlowEdge): FlowEdge => {
    const { type, source, target, data } = edge;
    if (!keys.has(source) && !keys.has(target)) return edge;
    if (keys.has(source) && keys.has(target)) return withCourse(edge, data.points.map(shift));
    const line =
      type === "link"
        ? linkLine(rectOn(source, data.ends[0]), rectOn(target, data.ends[1]), "")
        : wireLine(endOn(source, data.ends[0]), endOn(target, data.ends[1]), "");
    return withCourse(edge, routeQuickly(line, boxes, stretched));
  };
  return {
    nodes: nodes.map((node) =>
      keys.has(node.id) ? { ...node, position: shift(node.position), zIndex: 4 } : node,
    ),
    edges: edges.map(follow),
  };
}
