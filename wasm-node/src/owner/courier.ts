import { idOf, type Plan, updateWires } from "@ambience/manifest-model";
import type { CallRequest } from "../cluster.ts";

/** The client of a call to a board's updater, which enters at the board's gateway. */
export function courierFor(plan: Plan, { instance, as }: CallRequest) {
  const wire = as === undefined && updateWires(plan).find(({ server }) => server === instance);
  return wire ? { node: wire.path[0] ?? "", id: idOf(wire.client) } : undefined;
}
