// Every benchmark, by the name that `npm run bench` takes. docs/performance.md has their methods.

import type { Suite } from "./harness/suite.ts";

type Suites = Record<string, () => Promise<{ measure: Suite }>>;

/** What runs when no name is given. */
export const standardSuites: Suites = {
  turnaround: () => import("./turnaround/measure.ts"),
  linux: () => import("./linux/measure.ts"),
  overhead: () => import("./overhead/measure.ts"),
  vm: () => import("./vm/measure.ts"),
  board: () => import("./board/measure.ts"),
  simulator: () => import("./simulator/measure.ts"),
  planner: () => import("./planner/measure.ts"),
  resolver: () => import("./resolver/measure.ts"),
  tokens: () => import("./tokens/measure.ts"),
};

/** These take minutes each, or measure an example rather than the product. */
export const furtherSuites: Suites = {
  lab: () => import("./lab/measure.ts"),
  dragging: () => import("./dragging/measure.ts"),
  "tab-memory": () => import("./tab-memory/measure.ts"),
  sleep: () => import("./sleep/measure.ts"),
  "camera-trap": () => import("./camera-trap/measure.ts"),
};
