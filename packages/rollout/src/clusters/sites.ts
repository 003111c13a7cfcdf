// The two kinds of cluster that a rollout can be tried on.

import { delay } from "@ambience/basics";
import type { Plan } from "@ambience/manifest-model";
import type { Cluster, NodeMetrics, NodeTarget, Simulation } from "@ambience/wasm-node";
import type { Site } from "./cluster-fleet.ts";

const allUp = ({ groups }: NodeMetrics) => groups.every(({ isUp }) => isUp);

/** On virtual time, so a seed repeats the rollout. `adapt` may set a plan's network conditions. */
export function simulatedSite(simulation: Simulation, adapt = (plan: Plan) => plan): Site {
  const heardAt = new Map<string, number>();
  let asked = { micros: -1, metrics: [] as NodeMetrics[] };
  return {
    now: () => simulation.micros,
    wait: (micros) => simulation.wait(micros),
    call: (request) => simulation.begin(request),
    begin: async (node, next) =>
      next
        ? simulation.beginReplace(node, { image: next.image, plan: adapt(next.plan) })
        : simulation.beginRemove(node),
    inspect(node) {
      const { micros } = simulation;
      if (asked.micros !== micros) asked = { micros, metrics: simulation.metricsNow() };
      const metrics = asked.metrics.find((each) => each.node === node);
      if (metrics) heardAt.set(node, micros);
      const heardAtMicros = heardAt.get(node) ?? -Infinity;
      const identity = metrics && simulation.identityOf(node);
      return {
        heardAtMicros,
        ...(identity && { identity }),
        isUp: Boolean(metrics && allUp(metrics)),
      };
    },
  };
}

/** As a `LiveCluster` has them. */
export interface ReplaceableCluster extends Pick<Cluster, "call" | "metrics"> {
  replace(node: string, next: NodeTarget & { identity: string }): Promise<void>;
  remove(node: string): Promise<void>;
  identityOf(node: string): Promise<string>;
}

export function liveSite(cluster: ReplaceableCluster): Site {
  const now = () => Math.round(performance.now() * 1000);
  let known = new Map<string, ReturnType<Site["inspect"]>>();
  let _asking: Promise<unknown> | undefined;
  const ask = async () => {
    const heardAtMicros = now();
    const answers = (await cluster.metrics()).map(async (metrics) => {
      const identity = await cluster.identityOf(metrics.node);
      return [metrics.node, { heardAtMicros, identity, isUp: allUp(metrics) }] as const;
    });
    known = new Map(await Promise.all(answers));
  };
  return {
    now,
    wait: (micros) => delay(micros / 1000),
    call: (request) => cluster.call(request),
    begin: async (node, next) => ({
      done: next ? cluster.replace(node, next) : cluster.remove(node),
    }),
    inspect(node) {
      // A node that does not answer shows as one that has not been heard for a while.
      _asking ??= ask()
        .catch(() => {})
        .finally(() => {
          _asking = undefined;
        });
      return known.get(node);
    },
  };
}
