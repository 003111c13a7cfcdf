export type * from "./change-types.ts";
export type * from "./rollout-types.ts";
