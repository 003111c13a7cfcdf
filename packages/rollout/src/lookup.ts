import {
  type Binding,
  compareNames,
  emptyPlan,
  groupBy,
  type Plan,
} from "@ambience/manifest-model";
import type { Design } from "./change-types.ts";

/** What a first release comes from. */
export const nothing: Design = { files: new Map(), plan: emptyPlan };

export const distinct = <T>(items: Iterable<T>) => [...new Set(items)];

/** Each once, in name order. */
export function namesIn(...lists: (readonly { name: string }[])[]): string[] {
  return distinct(lists.flat().map(({ name }) => name)).sort(compareNames);
}

/** Of those with one key, the first is kept. */
export function firstOfEach<T>(items: T[], keyOf: (item: T) => string): T[] {
  return [...groupBy(items, keyOf).values()].flatMap((alike) => alike.slice(0, 1));
}

/** Remembers what `compute` gave for an object that never changes. */
export function remembered<Key extends object, T>(compute: (key: Key) => T): (key: Key) => T {
  const known = new WeakMap<Key, T>();
  return (key) => {
    const value = known.get(key) ?? compute(key);
    known.set(key, value);
    return value;
  };
}

const wiresByClient = remembered((plan: Plan) => groupBy(plan.bindings, ({ client }) => client));

export const wiresOf = (plan: Plan, client: string): Binding[] =>
  wiresByClient(plan).get(client) ?? [];

export const isBoard = ({ platform }: Plan["nodes"][number]) => platform.memory !== undefined;
