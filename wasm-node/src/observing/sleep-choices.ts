// What other duty cycles would cost a node in latency, and save it in energy.

import type { DutyCycle, Plan, PlannedNode } from "@ambience/manifest-model";
import { type EnergyEstimate, linkCurrentsOf } from "./energy.ts";

export interface SleepChoice {
  /** Absent for staying awake. */
  sleep?: DutyCycle;
  isPresent: boolean;
  /** For a call that begins at any moment, until the node wakes. */
  meanWaitMicros: number;
  longestWaitMicros: number;
  /** Of its time, with its receivers on. */
  awakeShare: number;
  milliamps: number;
  batteryHours?: number;
}

const periodFactors = [1 / 10, 1 / 3, 1, 3, 10];

/**
 * From staying awake to ten times the node's period. All else that `estimate` has seen is taken to
 * stay the same: its computing, its sending, and its time awake for calls.
 */
export function sleepChoices(plan: Plan, node: PlannedNode, estimate: EnergyEstimate) {
  const { sleep: present, platform } = node;
  if (!present) return [];
  const switched = linkCurrentsOf(plan, node).reduce(
    (total, { listening, canSleep }) => total + (canSleep ? listening : 0),
    0,
  );
  const shareOf = ({ everyMicros, awakeMicros }: DutyCycle) => awakeMicros / everyMicros;
  const asleepMilliamps = estimate.milliamps - switched * estimate.awakeShare;

  const choiceOf = (sleep?: DutyCycle): SleepChoice => {
    const gap = sleep ? sleep.everyMicros - sleep.awakeMicros : 0;
    const awakeShare = sleep ? Math.min(1, shareOf(sleep) + estimate.overtime.share) : 1;
    const milliamps = asleepMilliamps + switched * awakeShare;
    const capacity = platform.power.batteryMilliampHours;
    return {
      sleep,
      isPresent: sleep?.everyMicros === present.everyMicros,
      meanWaitMicros: sleep ? gap ** 2 / (2 * sleep.everyMicros) : 0,
      longestWaitMicros: gap,
      awakeShare,
      milliamps,
      ...(capacity && { batteryHours: capacity / milliamps }),
    };
  };
  const cycles = periodFactors
    .map((factor) => ({ ...present, everyMicros: scaled(present.everyMicros, factor) }))
    .filter(
      ({ everyMicros }) => everyMicros > present.awakeMicros || everyMicros === present.everyMicros,
    );
  return [choiceOf(), ...cycles.map(choiceOf)];
}

/** To one digit, so that a third of 10 s is 3 s. */
function scaled(micros: number, factor: number): number {
  return factor === 1 / 3 ? Number((micros * factor).toPrecision(1)) : Math.round(micros * factor);
}
