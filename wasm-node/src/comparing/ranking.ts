// What each placement costs, and which costs least. docs/guide/simulating.md defines the measures.

import { sum } from "@ambience/basics";
import type { EnergyEstimate } from "../observing/energy.ts";
import type { Trial } from "../scenarios/trial.ts";
import type { Candidate } from "./comparison.ts";

/** In the order in which they break ties. */
export const measures = ["latency", "radio", "traffic", "energy"] as const;
export type Measure = (typeof measures)[number];

/** Microseconds, bytes, bytes and joules. A run that made no request has no latency. */
export type Costs = Record<Measure, number | undefined>;

export type Ranked = Candidate & {
  /** From 1, and shared by those that cost the same. Only one that passed has these two. */
  rank?: number;
  costs?: Costs;
};

/** What a node's work adds. Its idling and listening are the same wherever services are, but for a sleeper's overtime. */
export const workJoules = ({ parts, overtime }: EnergyEstimate) =>
  parts.computing + parts.sending + overtime.joules;

/** With a `request`, such as `capture.trigger`, the latency is of that alone. */
function costsOf({ figures, requests }: Trial, request?: string): Costs {
  const timed = [...requests].flatMap(([name, tally]) => ((request ?? name) === name ? tally : []));
  const calls = sum(timed.map((tally) => tally.calls));
  const onBatteries = figures.energy.filter(({ batteryHours }) => batteryHours !== undefined);
  return {
    latency: calls > 0 ? sum(timed.map((tally) => tally.totalMicros)) / calls : undefined,
    radio: figures.radioBytes,
    traffic: sum(Object.values(figures.bytes)),
    energy: sum((onBatteries.length > 0 ? onBatteries : figures.energy).map(workJoules)),
  };
}

/** Those made under any placement that passed, in name order. */
export function requestsIn(candidates: Candidate[]): string[] {
  const names = candidates.flatMap((each) =>
    each.verdict === "passed" ? [...each.trial.requests.keys()] : [],
  );
  return [...new Set(names)].sort();
}

/** Those that passed, cheapest first; then those that failed; then the infeasible. */
export function rank(candidates: Candidate[], by: Measure, request?: string): Ranked[] {
  const passed = candidates
    .flatMap((each) =>
      each.verdict === "passed" ? { ...each, costs: costsOf(each.trial, request) } : [],
    )
    .sort(
      (a, b) => [by, ...measures].map((each) => excess(a.costs, b.costs, each)).find(Boolean) ?? 0,
    );
  return [
    ...passed.map((each) => ({
      ...each,
      rank: 1 + passed.findIndex(({ costs }) => costs[by] === each.costs[by]),
    })),
    ...candidates.filter(({ verdict }) => verdict === "failed"),
    ...candidates.filter(({ verdict }) => verdict === "infeasible"),
  ];
}

function excess(a: Costs, b: Costs, measure: Measure): number {
  return (a[measure] ?? Number.MAX_VALUE) - (b[measure] ?? Number.MAX_VALUE);
}

const units: Record<Measure, { scale: number; step: number; names: string[] }> = {
  latency: { scale: 1, step: 1000, names: ["µs", "ms", "s"] },
  radio: { scale: 1, step: 1024, names: ["B", "KiB", "MiB"] },
  traffic: { scale: 1, step: 1024, names: ["B", "KiB", "MiB"] },
  energy: { scale: 1e6, step: 1000, names: ["µJ", "mJ", "J"] },
};

/** To three digits. */
export function formatCost(measure: Measure, cost: number | undefined): string {
  if (cost === undefined) return "-";
  const { scale, step, names } = units[measure];
  const power = Math.max(
    0,
    names.findLastIndex((_, each) => cost * scale >= step ** each),
  );
  return `${Number(((cost * scale) / step ** power).toPrecision(3))} ${names[power]}`;
}
