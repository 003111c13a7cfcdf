// Several ways of making the same calls, each under several settings, all taking turns.

import { median } from "../harness/rounds.ts";
import { microsPerCall, type Placement, placements, type Run } from "./run.ts";

/** One way of calling, under one setting. */
export interface Entry {
  label: string;
  run(): Promise<Run>;
  /** One for each round so far. */
  runs: Run[];
}

export const entry = (label: string, run: Entry["run"]): Entry => ({ label, run, runs: [] });

/** On one core and, if the machine has them, on two. */
export const placed = (label: string, run: (placement: Placement) => Promise<Run>) =>
  placements().map((placement) => entry(`${label}, ${placement.name}`, () => run(placement)));

export async function takeTurns(rounds: number, entries: Entry[]): Promise<void> {
  for (let round = 0; round < rounds; round++) {
    for (const each of entries) each.runs.push(await each.run());
  }
}

export const latenciesOf = ({ runs }: Entry) => runs.map(microsPerCall);

/** By its median, so that no side is given the luckiest of several runs in each round. */
export const fastest = (entries: Entry[]) =>
  entries.reduce((best, each) =>
    median(latenciesOf(each)) < median(latenciesOf(best)) ? each : best,
  );
