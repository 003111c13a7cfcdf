// A* over the crossings of some vertical and horizontal lines.

import type { Point } from "../../project/layout.ts";

/** Right, down, left or up. */
export type Heading = 0 | 1 | 2 | 3;

/** Where a line may start or end, and the way that leads out from there. */
export interface Port extends Point {
  heading: Heading;
}

interface Step<End> {
  column: number;
  row: number;
  heading: number;
  cost: number;
  /** The least that a whole path through this step can cost. */
  bound: number;
  start: End;
  before?: Step<End>;
  /** On the last step of a path. */
  end?: End;
}

const strides = [
  [1, 0],
  [0, 1],
  [-1, 0],
  [0, -1],
] as const;
const cornerCost = 30;

const ascending = (values: number[]) => [...new Set(values)].sort((a, b) => a - b);

/**
 * The cheapest path from any of `starts` to any of `ends`. The grid is the lines through those and
 * through `guides`. `costOf` a straight step is at least its length.
 */
export function searchGrid<End extends Port>(
  starts: End[],
  ends: End[],
  guides: Point[],
  costOf: (from: Point, to: Point) => number,
): { start: End; points: Point[]; end: End } | undefined {
  const marks = [...starts, ...ends, ...guides];
  const [xs, ys] = [ascending(marks.map(({ x }) => x)), ascending(marks.map(({ y }) => y))];
  const pointAt = (column: number, row: number) => ({ x: xs[column] ?? 0, y: ys[row] ?? 0 });
  const stateOf = (column: number, row: number, heading: number) =>
    (row * xs.length + column) * 4 + heading;
  const best = new Float64Array(xs.length * ys.length * 4).fill(Infinity);

  // The most promising step is kept last.
  const open: Step<End>[] = [];
  const queue = (step: Step<End>) => {
    open.splice(open.findLastIndex(({ bound }) => bound >= step.bound) + 1, 0, step);
  };
  const reach = (step: Step<End>) => {
    const state = stateOf(step.column, step.row, step.heading);
    if (step.cost >= (best[state] ?? 0)) return;
    best[state] = step.cost;
    const { x, y } = pointAt(step.column, step.row);
    for (const end of ends) {
      step.bound = Math.min(step.bound, step.cost + Math.abs(end.x - x) + Math.abs(end.y - y));
    }
    queue(step);
  };
  for (const start of starts) {
    const [column, row] = [xs.indexOf(start.x), ys.indexOf(start.y)];
    reach({ column, row, heading: start.heading, cost: 0, bound: Infinity, start });
  }

  for (let step = open.pop(); step; step = open.pop()) {
    const { start, end } = step;
    if (end) {
      const points: Point[] = [];
      for (let at: Step<End> | undefined = step; at; at = at.before) {
        points.unshift(pointAt(at.column, at.row));
      }
      return { start, points, end };
    }
    if (step.cost > (best[stateOf(step.column, step.row, step.heading)] ?? 0)) continue;
    const here = pointAt(step.column, step.row);
    for (const [heading, [across, down]] of strides.entries()) {
      if (heading === (step.heading + 2) % 4) continue;
      const turned = step.cost + (heading === step.heading ? 0 : cornerCost);
      const entered = ends.find(
        (port) => port.x === here.x && port.y === here.y && port.heading === (heading + 2) % 4,
      );
      if (entered) queue({ ...step, bound: turned, end: entered });
      const [column, row] = [step.column + across, step.row + down];
      if (column < 0 || column >= xs.length || row < 0 || row >= ys.length) continue;
      const cost = turned + costOf(here, pointAt(column, row));
      reach({ column, row, heading, cost, bound: Infinity, start, before: step });
    }
  }
  return undefined;
}
