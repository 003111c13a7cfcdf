export type { EnergyEstimate, NodeWork } from "./energy.ts";
export {
  type CallTally,
  countCall,
  type Figures,
  type HeldTally,
  Meter,
  noCalls,
} from "./meter.ts";
export { startMetered } from "./metered.ts";
export { toPerfetto } from "./perfetto.ts";
export { Recording, recordLimit } from "./recording.ts";
export * from "./records.ts";
export { type SleepChoice, sleepChoices } from "./sleep-choices.ts";
export { SleepClock } from "./sleep-clock.ts";
export { type Trace, TraceBuffer, type TracedCall, traceLimits } from "./traces.ts";
export { type Transmission, transmissionOfEvent, transmissionOfFrame } from "./transmission.ts";
export * from "./waits.ts";
export { type Onlooker, stopwatch, watchLive, watchSimulation } from "./watching.ts";
