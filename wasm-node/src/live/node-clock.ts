import type { NodeStatus } from "../owner/roster.ts";

/** `least_downtime` of kernel/node/port.hpp. For a node that keeps crashing it is nearly all. */
const DOWN_MICROS = 100_000;

/** Counts a node's time from the first status that it is shown, across restarts. */
export function hasAdvanced(micros: number): (status: NodeStatus) => boolean {
  let last: NodeStatus | undefined;
  let elapsed = 0;
  return (status) => {
    if (last) elapsed += status.micros + (status.epoch === last.epoch ? -last.micros : DOWN_MICROS);
    last = status;
    return elapsed >= micros;
  };
}
