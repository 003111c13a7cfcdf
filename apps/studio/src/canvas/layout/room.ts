// Finds room for boxes among others.

import type { Point } from "../../project/layout.ts";
import { bottom, overlaps, type Rect, right, shifted } from "./geometry.ts";

/** The least gap between two boxes. */
export const clearance = 16;
const maxTries = 300;

/** The shifts that each just take `rect` clear of `blocker`: right, down, left and up. */
function escapes(rect: Rect, blocker: Rect, gap = clearance): [Point, Point, Point, Point] {
  return [
    { x: right(blocker) + gap - rect.x, y: 0 },
    { x: 0, y: bottom(blocker) + gap - rect.y },
    { x: blocker.x - gap - right(rect), y: 0 },
    { x: 0, y: blocker.y - gap - bottom(rect) },
  ];
}

const length = ({ x, y }: Point) => Math.hypot(x, y);

/** About the shortest shift that takes all of `rects` clear of `taken`, and `gap` from what they met. */
export function freeOffset(rects: Rect[], taken: Rect[], gap = 4 * clearance): Point {
  const candidates = [{ x: 0, y: 0 }];
  const seen = new Set<string>();
  for (let tries = 0; tries < maxTries; tries++) {
    const offset = candidates.sort((a, b) => length(a) - length(b)).shift();
    if (!offset) break;
    const collision = collisionOf(
      rects.map((rect) => shifted(rect, offset)),
      taken,
    );
    if (!collision) return offset;
    for (const step of escapes(...collision, gap)) {
      const next = { x: offset.x + step.x, y: offset.y + step.y };
      if (!seen.has(`${next.x} ${next.y}`)) candidates.push(next);
      seen.add(`${next.x} ${next.y}`);
    }
  }
  // There is always room under everything.
  return { x: 0, y: Math.max(...taken.map(bottom)) + gap - Math.min(...rects.map(({ y }) => y)) };
}

function collisionOf(rects: Rect[], taken: Rect[]): [Rect, Rect] | undefined {
  for (const rect of rects) {
    const blocker = taken.find((other) => overlaps(rect, other, clearance));
    if (blocker) return [rect, blocker];
  }
  return undefined;
}

/** Where a box ends up when those in `taken` push it: aside if that is shorter, or else down. */
export function pushed(rect: Rect, taken: Rect[]): Rect {
  const blocker = taken.find((other) => overlaps(rect, other, clearance));
  if (!blocker) return rect;
  const [toRight, down] = escapes(rect, blocker);
  return pushed(shifted(rect, length(toRight) < length(down) ? toRight : down), taken);
}
