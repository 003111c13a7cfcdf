import { sum } from "@ambience/basics";
import type { Plan, PlannedNode } from "@ambience/manifest-model";
import { divideRam } from "../memory.ts";
import { groupsOf } from "../node-parts.ts";

const SLACK_MEBIBYTES = 32;
/** From 3 GiB, QEMU puts RAM above the 4 GiB that the kernel uses. */
const MOST_MEBIBYTES = 3040;

/** The RAM of a machine in which the node lacks nothing. */
export function vmMebibytes(plan: Plan, node: PlannedNode): number {
  const needs = groupsOf(plan, node).map((group) => ({ group, bytes: 0 }));
  const { kernel, groups } = divideRam(node, needs);
  // A group may have as much again on loan, and the kernel's heap takes at most half a machine.
  const bytes = kernel + Math.max(kernel, 2 * sum(groups));
  return Math.min(Math.ceil(bytes / 2 ** 20) + SLACK_MEBIBYTES, MOST_MEBIBYTES);
}
