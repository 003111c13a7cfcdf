import type { Plan } from "./types.ts";

/** Of a cluster that has nothing yet. */
export const emptyPlan: Plan = {
  networks: [],
  nodes: [],
  groups: [],
  instances: [],
  bindings: [],
  exports: [],
  services: [],
};
