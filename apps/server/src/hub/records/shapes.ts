// What each of the hub's files holds. Times are milliseconds since 1970.

import { content, count, hex, nodeReport, report } from "@ambience/agent/protocol";
import { z } from "zod";

const names = z.array(z.string());

/** `ledger.json` */
export const ledger = z.object({
  /** The public half of the key that signed the releases, and that the agents trust. */
  signingKey: hex(32).optional(),
  /** Of any release, kept or not. */
  lastNumber: count,
  current: count.optional(),
  releases: z.array(
    z.object({
      number: count,
      outcome: z.enum(["rolling-out", "rolling-back", "finished", "rolled-back"]),
    }),
  ),
  /** The last. `steps` is its `Rollout`. The engine checks the journal. */
  rollout: z
    .object({
      from: count.optional(),
      to: count,
      steps: content,
      journal: z.unknown(),
      settleMicros: count,
    })
    .optional(),
});
export type Ledger = z.infer<typeof ledger>;

/** What a code told its agent, which cannot be told anything else. */
const terms = { nodes: names, url: z.string(), pin: hex(32), secretHash: hex(32) };

const agent = z.object({ ...terms, id: z.string(), credentialHash: hex(32), enrolledAt: count });
export type Agent = z.infer<typeof agent>;

/** `agents.json`. It has secrets' hashes, and no secret. */
export const roster = z.object({
  agents: z.array(agent),
  codes: z.array(z.object({ ...terms, expiresAt: count })),
});
export type Roster = z.infer<typeof roster>;

const target = z.object({
  release: count,
  /** Empty for the release's own image. */
  stage: z.string(),
  identity: hex(32),
  image: content,
  plan: content,
  /** The longest that it sleeps. */
  sleepMillis: count,
  board: z
    .object({
      /** The node through which it is updated. */
      via: z.string().optional(),
      hasSerialPort: z.boolean(),
      /** An emulator is giving it its first updater, to which `via` may have no route yet. */
      isBeingFlashed: z.boolean().optional(),
      /** Without one, it is flashed by hand. */
      update: z.object({ sealed: content, sequence: count }).optional(),
    })
    .optional(),
});
export type AssignedTarget = z.infer<typeof target>;

/** What one node is to run. With no target it is to stop. */
const assignment = z.object({ node: z.string(), id: z.string(), target: target.optional() });
export type Assignment = z.infer<typeof assignment>;

/** An agent's latest order, which is signed again from the assignments whenever it is needed. */
const issued = z.object({
  agent: z.string(),
  sequence: count,
  /** Of all that it says but its sequence. */
  digest: z.string(),
  signature: z.string(),
  /** The ids of the assignments in it. */
  assignments: names,
});
export type Issued = z.infer<typeof issued>;

/** `orders.json` */
export const orders = z.object({ assignments: z.array(assignment), issued: z.array(issued) });
export type Orders = z.infer<typeof orders>;

const heardAgent = report
  .pick({ machine: true, emulatesBoards: true, sequence: true, refusal: true })
  .extend({ agent: z.string(), at: count, listed: names });
export type HeardAgent = z.infer<typeof heardAgent>;

const heardNode = z.object({
  report: nodeReport.omit({ crashes: true, heardAgoMillis: true }),
  crashes: z.array(
    nodeReport.shape.crashes.element.omit({ agoMillis: true }).extend({ at: z.number() }),
  ),
  /** These two may be from an earlier report. */
  heardAt: z.number().optional(),
  identity: hex(32).optional(),
  /** When the hub first heard that it had reached its present assignment. */
  reachedAt: count.optional(),
});
export type HeardNode = z.infer<typeof heardNode>;

/** `heard.json` */
export const heard = z.object({ agents: z.array(heardAgent), nodes: z.array(heardNode) });
export type Heard = z.infer<typeof heard>;
