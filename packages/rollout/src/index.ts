export {
  buildRollout,
  type NodeImage,
  type RolloutRequest,
  runningImage,
} from "./build-rollout.ts";
export type * from "./change-types.ts";
export { changesBetween } from "./changes/changes.ts";
export type { Site } from "./clusters/cluster-fleet.ts";
export { judgeRollout, Rehearsal } from "./clusters/rehearsal.ts";
export { liveSite, simulatedSite } from "./clusters/sites.ts";
export { SteadyCalls } from "./clusters/steady-calls.ts";
export { defaultLimits } from "./engine/limits.ts";
export { progressOf } from "./engine/progress.ts";
export { type RunOptions, runRollout } from "./engine/run-rollout.ts";
export { isOver, newJournal, readJournal, readRollout } from "./engine/stored.ts";
export { describeDifference } from "./preview/wording.ts";
export type * from "./rollout-types.ts";
