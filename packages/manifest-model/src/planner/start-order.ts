import { groupBy } from "@ambience/basics";
import { compareNames } from "../names.ts";

interface Visit {
  name: string;
  /** What it needs and has not yet looked at, last first. */
  pending: string[];
  /** Its place on the stack of names still to be ordered, and the lowest place that it reaches. */
  place: number;
  lowest: number;
}

/**
 * Each name after those that it needs; the members of a cycle, and all else, by name. This is
 * Tarjan's algorithm, with a stack of its own so that a long chain cannot overflow the real one.
 */
export function startOrder(names: Iterable<string>, needs: [string, string][]): string[] {
  const needsOf = groupBy(needs, ([name]) => name);
  const order: string[] = [];
  const places = new Map<string, number>();
  const unordered: string[] = [];
  const visits: Visit[] = [];

  const enter = (name: string) => {
    const place = unordered.push(name) - 1;
    const pending = (needsOf.get(name) ?? []).map(([, needed]) => needed);
    places.set(name, place);
    visits.push({ name, pending: pending.sort(compareNames).reverse(), place, lowest: place });
  };
  const leave = (visit: Visit) => {
    visits.pop();
    const parent = visits.at(-1);
    if (parent) parent.lowest = Math.min(parent.lowest, visit.lowest);
    if (visit.lowest < visit.place) return;
    for (const name of unordered.splice(visit.place).sort(compareNames)) {
      places.set(name, Infinity);
      order.push(name);
    }
  };

  for (const root of [...names].sort(compareNames)) {
    if (!places.has(root)) enter(root);
    for (let visit = visits.at(-1); visit; visit = visits.at(-1)) {
      const needed = visit.pending.pop();
      if (needed === undefined) leave(visit);
      else if (!places.has(needed)) enter(needed);
      else visit.lowest = Math.min(visit.lowest, places.get(needed) ?? Infinity);
    }
  }
  return order;
}
