import { LEAST_DOWN_MICROS } from "../host/kernel-abi.ts";
import type { NodeStatus } from "../owner/roster.ts";

/** Counts a node's time from the first status that it is shown, across restarts. */
export function hasAdvanced(micros: number): (status: NodeStatus) => boolean {
  let last: NodeStatus | undefined;
  let elapsed = 0;
  return (status) => {
    // For a node that keeps crashing, its time down is nearly all.
    if (last)
      elapsed += status.micros + (status.epoch === last.epoch ? -last.micros : LEAST_DOWN_MICROS);
    last = status;
    return elapsed >= micros;
  };
}
