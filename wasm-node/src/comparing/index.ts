export * from "./comparison.ts";
export * from "./placements.ts";
export * from "./ranking.ts";
