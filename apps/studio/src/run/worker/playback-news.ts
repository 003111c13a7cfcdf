// What the page and the worker tell each other of a simulation's pace.

import type { Action, Breakpoints, Happening, StandingFaults } from "@ambience/wasm-node";

export interface Settings {
  paused: boolean;
  /** Virtual seconds for each real one. */
  speed: number;
  breakpoints: Breakpoints;
}

/** Where a simulation stands. */
export interface Standing {
  horizonMicros: number;
  /** Whether it has gone back from there. */
  isPast: boolean;
  isSeeking: boolean;
  faults: StandingFaults;
  /** The ids of the tokens that have been revoked by now. */
  revoked: string[];
  /** The latest entries of the journal. */
  marks: { micros: number; type: Action["type"] }[];
}

export type PlaybackNews =
  | ({ type: "standing" } & Standing)
  /** At a breakpoint or the end of a step. A step in which nothing happened has no `by`. */
  | { type: "paused"; by: Happening | undefined; isStep: boolean };
