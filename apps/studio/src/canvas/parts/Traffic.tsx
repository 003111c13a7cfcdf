// Dots that travel the canvas's wires and links. The browser animates them, and React never sees
// one, so that a busy mesh draws no card again.

import { clamp } from "@ambience/basics";
import { ViewportPortal } from "@xyflow/react";
import type { Passage } from "../../observe/passages.ts";
import type { Point } from "../../project/layout.ts";
import { useObserved } from "../../run/observed.ts";
import { usePlayback } from "../../run/playback-state.ts";
import { keyOf } from "../../shell/view.ts";
import { bottom, contains, distance, type Rect, right } from "../layout/geometry.ts";
import { currentDrawing, useScene } from "../scene.ts";

/** Real hops are too quick to see, so these times are for the eye. */
const travelMillis = 600;
const dyingMillis = 700;
const lastTurn = 3;
/** Losses may take half as many again. */
const packetLimit = 60;

/** Moves the first point along the course, to the edge of the box in which it lies. */
function leaving(box: Rect | undefined, points: Point[]): Point[] {
  const first = points.findIndex((point) => !box || !contains(box, point));
  const outside = points[first];
  if (!box || !outside || first === 0) return points;
  const x = clamp(outside.x, box.x, right(box));
  const y = clamp(outside.y, box.y, bottom(box));
  return [{ x, y }, ...points.slice(first)];
}

/** What shows of a link, which is drawn from under its card to under its network. */
function linkOf(node: string, network: string): Point[] {
  const { cards, networks } = currentDrawing();
  const course = useScene.getState().courses.get(keyOf({ kind: "link", node, network })) ?? [];
  const card = cards.find(({ card }) => card.name === node)?.rect;
  const pill = networks.find((each) => each.network.name === network)?.rect;
  return leaving(card, leaving(pill, course.toReversed()).toReversed());
}

function courseOf(passage: Passage): Point[] {
  if (passage.type === "call") {
    const wire = keyOf({ kind: "wire", client: passage.client, slot: passage.slot });
    return useScene.getState().courses.get(wire) ?? [];
  }
  const { from, network, to, fate } = passage;
  const onward = fate === "lost" ? [] : linkOf(to, network).toReversed();
  return [...linkOf(from, network), ...onward];
}

const at = ({ x, y }: Point) => ({ translate: `${x}px ${y}px`, opacity: 1 });

/** At an even speed. */
function framesAlong(points: Point[]): Keyframe[] {
  let length = 0;
  const distances = points.map((point, index) => {
    length += distance(point, points[index - 1] ?? point);
    return length;
  });
  return points.map((point, index) => {
    return { ...at(point), offset: (distances[index] ?? 0) / (length || 1) };
  });
}

async function travel(packet: HTMLElement, passage: Passage, points: Point[]): Promise<void> {
  const [end, before] = points.toReversed();
  if (!end || !before) return;
  const isLost = passage.type === "frame" && passage.fate === "lost";
  const isStill = matchMedia("(prefers-reduced-motion: reduce)").matches;
  const delay = passage.type === "frame" ? Math.min(passage.turn, lastTurn) * travelMillis : 0;
  const resting = at({ x: (end.x + before.x) / 2, y: (end.y + before.y) / 2 });
  const duration = isLost ? travelMillis / 2 : travelMillis;
  await packet.animate(isStill ? [resting, resting] : framesAlong(points), { duration, delay })
    .finished;
  if (!isLost) return;
  packet.dataset.dying = "true";
  const dying = isStill
    ? [resting, resting]
    : [at(end), { ...at(end), scale: 1.9, offset: 0.5 }, { ...at(end), scale: 2.2, opacity: 0 }];
  await packet.animate(dying, dyingMillis).finished;
}

function showPackets(layer: HTMLElement): () => void {
  const underWay = new Set<string>();
  return useObserved.subscribe(({ passages }, before) => {
    if (passages === before.passages || usePlayback.getState().isSeeking) return;
    for (const passage of passages) {
      const look = passage.type === "call" ? passage.kind : passage.fate;
      const key = JSON.stringify({ ...passage, turn: undefined });
      if (underWay.has(key) || underWay.size >= (look === "lost" ? 1.5 : 1) * packetLimit) continue;
      const packet = layer.appendChild(document.createElement("i"));
      packet.dataset.look = look;
      underWay.add(key);
      const end = () => {
        underWay.delete(key);
        packet.remove();
      };
      travel(packet, passage, courseOf(passage)).then(end, end);
    }
  });
}

const mount = (layer: HTMLElement | null) => (layer ? showPackets(layer) : undefined);

export function Traffic() {
  return (
    <ViewportPortal>
      <div ref={mount} className="packets" aria-hidden />
    </ViewportPortal>
  );
}
