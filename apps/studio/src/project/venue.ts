// Where this project goes live. It is settled as the page loads.

import type { ProjectSnapshot } from "@ambience/studio-api";

export const venue: Pick<ProjectSnapshot, "isInLab" | "seat"> = {};

/** Whether the node is, in a class mesh, a classmate's or the teacher's. */
export function isAnothers(node: string): boolean {
  const { seat } = venue;
  return seat !== undefined && seat.node !== node && !seat.boards.includes(node);
}
