import type { Point } from "../../project/layout.ts";

export interface Size {
  width: number;
  height: number;
}

export type Rect = Point & Size;

export const right = (rect: Rect): number => rect.x + rect.width;
export const bottom = (rect: Rect): number => rect.y + rect.height;

export const styleOf = ({ x, y, width, height }: Rect) => ({ left: x, top: y, width, height });

export function centre(rect: Rect): Point {
  return { x: rect.x + rect.width / 2, y: rect.y + rect.height / 2 };
}

export function shifted(rect: Rect, by: Point): Rect {
  return { ...rect, x: rect.x + by.x, y: rect.y + by.y };
}

export function spanning(a: Point, b: Point): Rect {
  const x = Math.min(a.x, b.x);
  const y = Math.min(a.y, b.y);
  return { x, y, width: Math.max(a.x, b.x) - x, height: Math.max(a.y, b.y) - y };
}

/** Whether the two overlap, or come closer than `margin`. */
export function overlaps(a: Rect, b: Rect, margin = 0): boolean {
  return (
    a.x < right(b) + margin &&
    b.x < right(a) + margin &&
    a.y < bottom(b) + margin &&
    b.y < bottom(a) + margin
  );
}

export function contains(rect: Rect, point: Point, margin = 0): boolean {
  return overlaps(rect, spanning(point, point), margin);
}

export function encloses(outer: Rect, inner: Rect): boolean {
  return (
    inner.x >= outer.x &&
    inner.y >= outer.y &&
    right(inner) <= right(outer) &&
    bottom(inner) <= bottom(outer)
  );
}

export function boundsOf(rects: Rect[]): Rect | undefined {
  if (rects.length === 0) return undefined;
  return spanning(
    { x: Math.min(...rects.map(({ x }) => x)), y: Math.min(...rects.map(({ y }) => y)) },
    { x: Math.max(...rects.map(right)), y: Math.max(...rects.map(bottom)) },
  );
}

export function distance(a: Point, b: Point): number {
  return Math.hypot(a.x - b.x, a.y - b.y);
}

/** An SVG path through the points, with its corners rounded. */
export function roundedPath(points: Point[], radius: number): string {
  return points
    .map((corner, index) => {
      const before = points[index - 1];
      const after = points[index + 1];
      if (!before || !after) return `${before ? "L" : "M"}${corner.x} ${corner.y}`;
      const cut = Math.min(radius, distance(before, corner) / 2, distance(corner, after) / 2);
      const toward = (end: Point) => {
        const share = cut && cut / distance(corner, end);
        return `${corner.x + (end.x - corner.x) * share} ${corner.y + (end.y - corner.y) * share}`;
      };
      return `L${toward(before)}Q${corner.x} ${corner.y} ${toward(after)}`;
    })
    .join("");
}
