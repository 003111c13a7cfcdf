// From an agent to the hub. Times are ages, as the two machines' clocks need not agree.

import { callErrors } from "@ambience/manifest-model";
import { z } from "zod";
import { count, hex, label, limits, nodeName, text, version } from "./basics.ts";

/** The hub counts on from a sequence, and makes a date of an age. Neither may overflow. */
const modest = count.max(2 ** 48);

const crash = z.object({
  /** Random, and the same in each report. */
  id: label,
  /** Absent if the node's whole process died. */
  group: label.optional(),
  reason: text,
  service: label.optional(),
  source: z.object({ file: text, line: count }).optional(),
  agoMillis: modest,
});
export type Crash = z.infer<typeof crash>;

export const nodeReport = z.object({
  node: nodeName,
  /** The id of the assignment that `state` speaks of. Absent while it drains, to stop. */
  assignment: label.optional(),
  /**
   * `changing`: on its way to the assignment. `running`: it has announced the assignment's identity.
   * `failed`: it could not get there, or has died. `error` says why, and the agent goes on trying.
   */
  state: z.enum(["changing", "running", "failed"]),
  error: text.optional(),
  /** The assignment that it last reached. */
  reached: z.object({ release: count, stage: label, identity: hex(32) }).optional(),
  /** What it last announced. */
  identity: hex(32).optional(),
  heardAgoMillis: modest.optional(),
  /** Those that its kernel last listed. */
  groups: z.array(z.object({ group: label, isUp: z.boolean(), restarts: count })).max(1024),
  /** The latest, of any image. */
  crashes: z.array(crash).max(limits.crashes),
  /** In bytes, of an update on its way to a board. */
  progress: z.object({ done: count, total: count }).optional(),
  /** A board's: the highest of any update that it has taken. */
  sequence: count.optional(),
});
export type NodeReport = z.infer<typeof nodeReport>;

const reply = z.discriminatedUnion("type", [
  /** `value` is as `formatValue` writes it. */
  z.object({
    type: z.literal("result"),
    value: z.string().max(limits.valueCharacters),
    micros: z.number(),
  }),
  z.object({ type: z.literal("error"), error: z.enum(callErrors), micros: z.number() }),
  z.object({ type: z.literal("node"), report: nodeReport }),
  /** The question could not be put. */
  z.object({ type: z.literal("refused"), reason: text }),
]);
export type Reply = z.infer<typeof reply>;

const logLine = z.object({ node: nodeName, instance: label, text, agoMillis: modest });
export type LogLine = z.infer<typeof logLine>;

/** Sent one at a time, on each change and at least every `limits.reportMillis`. */
export const report = z.object({
  version,
  /** The same for agents that share a loopback interface. It may change when the machine boots. */
  machine: hex(16),
  /** It needs its boards among its order's `nodes`, as well as among its `boards`. */
  emulatesBoards: z.boolean(),
  /** Of the accepted order, which `nodes` speaks of. 0 before the first. */
  sequence: modest,
  /** Why the last order that it was given, by its signature, is not the accepted one. */
  refusal: z.object({ signature: hex(64), reason: text }).optional(),
  /** The order's nodes and boards, and any that is still draining. */
  nodes: z.array(nodeReport).max(3 * limits.nodes),
  /** These two hold what is new since the last report that the hub acknowledged. */
  logs: z.array(logLine).max(limits.logLines),
  replies: z.array(z.object({ id: label, reply })).max(limits.requests),
});
export type Report = z.infer<typeof report>;
