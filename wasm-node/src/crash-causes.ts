/** In the order of `fault` in kernel/base/fault.hpp. */
const meanings = {
  trap: "trapped",
  out_of_memory: "ran out of memory",
  aborted: "aborted (a failed check, an index out of range, or the value of a failed result)",
  stuck: "did not yield",
  bad_ring: "corrupted its rings",
  null_pointer: "trapped on a null pointer",
  divide_by_zero: "trapped on a division by zero",
  wild_pointer: "trapped on a wild pointer",
  stack_overflow: "trapped on a stack overflow",
  injected: "was made to crash",
};

export type Fault = keyof typeof meanings;

export const faults = Object.keys(meanings) as Fault[];

/** Follows the name of the instance. */
export function describeFault(fault: Fault, watchdogMicros: number | undefined): string {
  if (fault !== "stuck" || watchdogMicros === undefined) return meanings[fault];
  const limit = watchdogMicros < 1e6 ? `${watchdogMicros / 1e3} ms` : `${watchdogMicros / 1e6} s`;
  return `${meanings.stuck} for ${limit}`;
}
