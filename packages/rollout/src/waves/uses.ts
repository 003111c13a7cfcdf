// Everything in a plan that makes calls: wires, exports, and the way to a board's updater.

import { groupBy } from "@ambience/basics";
import { memoize } from "@ambience/lidl-lang";
import {
  allRoutes,
  type Binding,
  definitionOf,
  named,
  type Plan,
  updateWires,
} from "@ambience/manifest-model";

export interface Use {
  /** Where the calls begin. */
  node: string;
  /** Absent if the node itself makes them. */
  client?: string;
  server: string;
  /** The first choice, and its fallbacks. None within a node. */
  routes: string[][];
  /** The fingerprints of the procedures that the client was built to call. */
  procedures: number[];
  /** Whether the server's node judges it by facts, perhaps. */
  isConstrained: boolean;
}

export const endsOf = (path: string[]) => `${path[0]} ${path.at(-1)}`;

export const routesByEnds = memoize((plan: Plan) => groupBy(allRoutes(plan), endsOf));

export const usesIn = memoize((plan: Plan): Use[] => {
  const along = (path: string[]) => ({
    node: path[0] ?? "",
    routes: routesByEnds(plan).get(endsOf(path)) ?? [],
  });
  const byNode = (server: string, path: string[]) => ({
    ...along(path),
    server,
    procedures: [],
    isConstrained: false,
  });
  return [
    ...plan.bindings.map((wire) => ({
      ...along(wire.path),
      client: wire.client,
      server: wire.server,
      procedures: proceduresCalled(plan, wire),
      isConstrained: wire.limits?.where !== undefined,
    })),
    ...plan.exports.map(({ instance, path }) => byNode(instance, path)),
    ...updateWires(plan).map(({ server, path }) => byNode(server, path)),
  ];
});

function proceduresCalled(plan: Plan, { client, slot, limits }: Binding): number[] {
  const { needs } = definitionOf(plan, named(plan.instances, client));
  const procedures = needs.find((need) => need.slot === slot)?.interface.procedures ?? [];
  return procedures.flatMap(({ name, fingerprint }) =>
    (limits?.allow?.includes(name) ?? true) ? fingerprint : [],
  );
}

/** Whether the server, as it is in that plan, has every procedure that the client may call. */
export function isUnderstood({ server, procedures }: Use, plan: Plan): boolean {
  const served = definitionOf(plan, named(plan.instances, server)).implements.procedures;
  return procedures.every((wanted) => served.some(({ fingerprint }) => fingerprint === wanted));
}
