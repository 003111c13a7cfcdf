// The courses of wires and links: straight runs that keep clear of the boxes and of each other.

import type { Point } from "../../project/layout.ts";
import {
  bottom,
  boundsOf,
  centre,
  contains,
  distance,
  overlaps,
  type Rect,
  right,
  spanning,
} from "./geometry.ts";
import { type Heading, type Port, searchGrid } from "./grid-search.ts";

/** One end of a wire: a height on a service's box, which lies in a card. */
export interface Terminal {
  card: Rect;
  box: Rect;
  y: number;
}

/** A port just outside a card or a network. From there the line goes straight on to its `tip`. */
type End = Port & { tip: Point };

export interface Line {
  starts: End[];
  ends: End[];
  /** Lines of one bundle lead to the same thing, so they may merge. */
  bundle: string;
}

/** A straight part of a course. It has no width, or no height. */
type Run = Rect & { bundle: string };

/** How far from a box a line may come at all, and how far it likes to stay. */
const leastGap = 6;
const standOff = 16;
const lanePitch = 8;
/** For each pixel, beside the 1 of its length. */
const costs = { throughBox: 40, nearBox: 2, alongLine: 12 };
const crossingCost = 160;
const maxSearches = 16;
/** Up to this many lines, each is routed again once it can see all the others. */
const fewLines = 60;

/** `along` is the end's y on a left or right side, and otherwise its x. */
function endOn(rect: Rect, heading: Heading, along: number, depth: number): End {
  const edge = [right(rect), bottom(rect), rect.x, rect.y][heading] ?? 0;
  const at = (offset: number) => {
    const across = edge + (heading < 2 ? offset : -offset);
    return heading % 2 === 0 ? { x: across, y: along } : { x: along, y: across };
  };
  return { ...at(leastGap), heading, tip: at(-depth) };
}

export function wireLine(from: Terminal, to: Terminal, bundle: string): Line {
  const endsOf = ({ card, box, y }: Terminal) => [
    endOn(card, 0, y, right(card) - right(box)),
    endOn(card, 2, y, box.x - card.x),
  ];
  return { starts: endsOf(from), ends: endsOf(to), bundle };
}

/** It runs from just under the card's edge to the middle of the network. */
export function linkLine(card: Rect, network: Rect, bundle: string): Line {
  const hub = centre(network);
  const corner = 20;
  const xs = [0.3, 0.5, 0.7].map((share) => Math.round(card.x + share * card.width));
  if (hub.x > card.x + corner && hub.x < right(card) - corner) xs.push(hub.x);
  const isBeside = hub.y > card.y + corner && hub.y < bottom(card) - corner;
  return {
    starts: [
      ...xs.flatMap((x) => [endOn(card, 1, x, 1), endOn(card, 3, x, 1)]),
      ...(isBeside ? [endOn(card, 0, hub.y, 1), endOn(card, 2, hub.y, 1)] : []),
    ],
    ends: ([0, 1, 2, 3] as const).map((heading) => {
      return { ...endOn(network, heading, heading % 2 === 0 ? hub.y : hub.x, 0), tip: hub };
    }),
    bundle,
  };
}

export function runsOf(points: Point[]): Rect[] {
  return points.slice(1).map((end, index) => spanning(points[index] ?? end, end));
}

/** How much of a straight step lies within `margin` of a rectangle. */
function lengthNear(step: Rect, rect: Rect, margin: number): number {
  if (!overlaps(step, rect, margin)) return 0;
  return step.height === 0
    ? Math.min(right(step), right(rect) + margin) - Math.max(step.x, rect.x - margin)
    : Math.min(bottom(step), bottom(rect) + margin) - Math.max(step.y, rect.y - margin);
}

const isParallel = (a: Rect, b: Rect) => (a.height === 0) === (b.height === 0);
const lengthAlong = (step: Rect, run: Run) =>
  isParallel(step, run) ? lengthNear(step, run, lanePitch - 1) : 0;

/** A crossing at a grid point counts for the step that lies right of it, or under it. */
function crosses(step: Rect, run: Run): boolean {
  if (isParallel(step, run)) return false;
  return step.height === 0
    ? run.x >= step.x && run.x < right(step) && step.y >= run.y && step.y <= bottom(run)
    : run.y >= step.y && run.y < bottom(step) && step.x >= run.x && step.x <= right(run);
}

const cornersOf = (rect: Rect, margin: number): Point[] => [
  { x: rect.x - margin, y: rect.y - margin },
  { x: right(rect) + margin, y: bottom(rect) + margin },
];

/**
 * A search knows only the boxes and runs that an earlier one ran into, and its grid passes just
 * outside those. So a grid stays small however large the drawing is.
 */
function route(
  { starts, ends, bundle }: Line,
  boxes: Rect[],
  runs: Run[],
  searches: number,
): Point[] {
  const ports = [...starts, ...ends].map((port) => spanning(port, port));
  const met = {
    boxes: boxes.filter((box) => ports.some((port) => overlaps(port, box, standOff))),
    runs: [] as Run[],
  };
  const mayJoin = (run: Run) =>
    run.bundle === bundle || ends.some(({ tip }) => contains(run, tip, 1));
  let points: Point[] = [];
  for (let search = 0; search < searches; search++) {
    const guides = [
      ...met.boxes.flatMap((box) => cornersOf(box, standOff)),
      ...met.runs.flatMap((run) => cornersOf(run, lanePitch)),
    ];
    const area = boundsOf([...ports, ...guides.map((guide) => spanning(guide, guide))]);
    const nearby = runs.filter((run) => area && overlaps(run, area, lanePitch) && !mayJoin(run));
    const found = searchGrid(starts, ends, guides, (from, to) => {
      const step = spanning(from, to);
      let cost = step.width + step.height;
      for (const box of met.boxes) {
        cost += costs.throughBox * lengthNear(step, box, leastGap);
        cost += costs.nearBox * lengthNear(step, box, standOff);
      }
      for (const run of met.runs) cost += costs.alongLine * lengthAlong(step, run);
      for (const run of nearby) if (crosses(step, run)) cost += crossingCost;
      return cost;
    });
    if (!found) break;
    points = withoutStraights([found.start.tip, ...found.points, found.end.tip]);

    const steps = runsOf(withoutStraights(found.points));
    const newBoxes = boxes.filter(
      (box) => steps.some((step) => overlaps(step, box, standOff)) && !met.boxes.includes(box),
    );
    const newRuns = nearby.filter(
      (run) => steps.some((step) => lengthAlong(step, run) > 0) && !met.runs.includes(run),
    );
    if (newBoxes.length + newRuns.length === 0) break;
    met.boxes.push(...newBoxes);
    met.runs.push(...newRuns);
  }
  return points;
}

/** A course for each line. The short ones choose first, so that the long ones go round them. */
export function routeAll(lines: Line[], boxes: Rect[]): Point[][] {
  const routed = lines.map((line) => {
    const [start, end] = [line.starts[0], line.ends[0]];
    const span = start && end ? distance(start, end) : 0;
    return { line, span, points: [] as Point[], runs: [] as Run[] };
  });
  const inTurn = routed.toSorted((a, b) => a.span - b.span);
  let runs: Run[] = [];
  for (const each of lines.length <= fewLines ? [...inTurn, ...inTurn] : inTurn) {
    const { bundle } = each.line;
    if (each.runs.length > 0) runs = runs.filter((run) => !each.runs.includes(run));
    each.points = route(each.line, boxes, runs, maxSearches);
    each.runs = runsOf(each.points).map(({ x, y, width, height }) => {
      return { x, y, width, height, bundle };
    });
    runs.push(...each.runs);
  }
  return routed.map(({ points }) => points);
}

/** For one of `count` lines that follow a drag. It ignores other lines, and hurries among many. */
export function routeQuickly(line: Line, boxes: Rect[], count: number): Point[] {
  return route(line, boxes, [], count > 8 ? 1 : 3);
}

/** Keeps only the ends and the corners. */
function withoutStraights(points: Point[]): Point[] {
  const kept: Point[] = [];
  for (const point of points) {
    const [a, b] = kept.slice(-2);
    if (a && b && ((a.x === b.x && b.x === point.x) || (a.y === b.y && b.y === point.y))) {
      kept.pop();
    }
    kept.push(point);
  }
  return kept;
}
