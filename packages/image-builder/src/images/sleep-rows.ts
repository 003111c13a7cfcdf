// What a table says of sleep. kernel/node/sleep/rows.hpp reads it.

import {
  type Hop,
  holderOf,
  hopOf,
  idOf,
  lastHopOf,
  type NodeAccess,
  type Plan,
  type PlannedNode,
  routeId,
  sleepDutiesOf,
} from "@ambience/manifest-model";

/** Each gives an `extent`. */
interface Body {
  addBytes(bytes: Uint8Array): number[];
  addRows(rows: number[][]): number[];
}

export const toMillis = (micros = 0) => Math.ceil(micros / 1000);
export const hopWords = ({ link, neighbour }: Hop) => [idOf(link), idOf(neighbour)];
/** `inner_link`: between a client and the holder in its own node. */
export const innerHopWords = (node: PlannedNode) => [0, node.id];

/** One row, or none for a node that has nothing to do with sleep. */
export function sleepRowsOf(plan: Plan, node: PlannedNode, access: NodeAccess, body: Body) {
  const duties = sleepDutiesOf(plan, node);
  if (!duties) return [];
  const { cycle, holders, sleepers, held, called } = duties;
  const keyOf = (path: string[]) => access.holders.get(holderOf(path)) ?? 0;
  const text = (name: string) => body.addBytes(new TextEncoder().encode(name));
  const lists = [
    holders.map(({ path, roundTripMicros }) => [
      ...[routeId(path), ...hopWords(hopOf(path, 2, -1)), keyOf(path), roundTripMicros],
    ]),
    sleepers.map(({ name, lastHop, everyMicros, quietMicros, services }) => [
      ...[routeId(lastHop.path), idOf(name), ...hopWords(lastHop.first)],
      ...[
        toMillis(everyMicros),
        toMillis(quietMicros),
        lastHop.roundTripMicros,
        lastHop.frameMicros,
      ],
      ...text(name),
      ...body.addRows(services.map(text)),
    ]),
    held.map((path) => [
      ...[routeId(path), routeId(lastHopOf(path)), idOf(path[0] ?? "")],
      ...(path.length > 3 ? hopWords(hopOf(path, path.length - 3, -1)) : innerHopWords(node)),
    ]),
    called.map((path) => [routeId(path), keyOf(path)]),
  ];
  const times = [toMillis(cycle?.everyMicros), toMillis(cycle?.awakeMicros)];
  return [[...times, ...lists.flatMap((rows) => body.addRows(rows))]];
}
