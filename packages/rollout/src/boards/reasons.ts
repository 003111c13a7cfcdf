// Why an update did not take, in words.

import type { Revert, SlotStatus } from "./status.ts";

/** By `update_refusal` of the library. */
export const refusals = {
  damaged: "it is damaged",
  newer_format: "its format is newer than the board's updater reads",
  other_node: "it is for another node",
  other_platform: "it is for another platform",
  other_project: "it was sealed with another project's key",
  replayed: "it is no newer than one that the board has taken",
  too_large: "its image does not fit the board's slot",
  flash_fault: "the board's flash does not keep what is written",
} as const;

export type Refusal = keyof typeof refusals;

export function whyReverted(state: Revert, { culprit, trials }: SlotStatus): string {
  const reasons: Record<Revert, string> = {
    interrupted: `it restarted during each of its ${trials} trials`,
    unreached: "it could not be reached in its trial's time",
    crashed: `its group '${culprit}' crashed`,
    corrupt: "what was in flash did not have its hash",
    too_many_revoked: "it had no room for the tokens that the board refuses",
  };
  return reasons[state];
}
