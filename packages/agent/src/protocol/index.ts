// What a hub and its agents say to each other. docs/internals/protocols.md describes it.

export * from "./basics.ts";
export * from "./enrolment.ts";
export * from "./orders.ts";
export * from "./reports.ts";
export * from "./signing.ts";
