// One timed run of a client against a server, whatever carries their calls.

import { readFileSync } from "node:fs";

/** As in project/services/server/work.hpp. */
export interface Load {
  bytes: number;
  inFlight: number;
  whole: boolean;
  workTicks: number;
  micros: number;
}

export interface Placement {
  name: string;
  clientCore: number;
  serverCore: number;
}

export interface Run {
  calls: number;
  micros: number;
  /** Processor time, of all the processes that take part. */
  busyMicros: number;
}

export const microsPerCall = ({ micros, calls }: Run) => micros / calls;

/** Those that this process may use. */
export function allowedCores(): number[] {
  const [, list = "0"] =
    /^Cpus_allowed_list:\s*(.*)$/m.exec(readFileSync("/proc/self/status", "utf8")) ?? [];
  return list.split(",").flatMap((range) => {
    const [first = 0, last = first] = range.split("-").map(Number);
    return Array.from({ length: last - first + 1 }, (_, index) => first + index);
  });
}

/** A machine with one core has only the first. */
export function placements(): Placement[] {
  const [first = 0, second] = allowedCores();
  const oneCore = { name: "one core", clientCore: first, serverCore: first };
  if (second === undefined) return [oneCore];
  return [oneCore, { name: "two cores", clientCore: first, serverCore: second }];
}
