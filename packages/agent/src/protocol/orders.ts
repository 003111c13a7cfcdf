// From the hub to an agent.

import { type Keyring, REVOCATION_BYTES, TAG_BYTES } from "@ambience/caplets";
import { maxRevoked } from "@ambience/manifest-model";
import { z } from "zod";
import { agentId, content, count, hex, label, limits, nodeName, version } from "./basics.ts";
import { signed } from "./signing.ts";

const assignment = z.object({
  node: nodeName,
  /** The hub's name for this assignment, which the node's reports repeat. */
  id: label,
  release: count,
  /** The hub's name for a step on the way to the release. The agent only repeats it. */
  stage: label,
  /** The `Plan` that the image was built from, as JSON. */
  plan: content,
  /** What the node announces once it runs the image. */
  identity: hex(32),
});

/** A board is one of these only so that it can be emulated, or owned on a serial port. */
const nodeOrder = assignment.extend({
  image: content,
  /** `keyring.ownerKey(node)`. The image holds the root that it derives from. */
  ownerKey: hex(TAG_BYTES),
});
export type NodeOrder = z.infer<typeof nodeOrder>;

/** A board that is updated through one of the agent's nodes. */
const boardOrder = assignment.extend({
  /** Sealed for the board, so the agent cannot read it. Without one, the board is only watched. */
  update: content.optional(),
});
export type BoardOrder = z.infer<typeof boardOrder>;

const eachNodeOnce = (list: { node: string }[]) =>
  new Set(list.map(({ node }) => node)).size === list.length;

/** All that the agent is to run. A node that it leaves out is drained and stopped. */
export const order = z.object({
  version,
  agent: agentId,
  /** Above that of every earlier order for this agent. A rollback's is too. */
  sequence: count,
  nodes: z.array(nodeOrder).max(limits.nodes).refine(eachNodeOnce, "a node is there twice"),
  boards: z.array(boardOrder).max(limits.nodes).refine(eachNodeOnce, "a board is there twice"),
  /** `admissionOf(keyring)`. */
  admission: hex(16),
  /** The project's whole list. */
  revoked: z.array(z.object({ id: hex(REVOCATION_BYTES), instance: label })).max(maxRevoked),
});
export type Order = z.infer<typeof order>;

export function admissionOf(keyring: Pick<Keyring, "admissionSecret">): string {
  return Buffer.from(keyring.admissionSecret().subarray(0, 16)).toString("hex");
}

const question = z.discriminatedUnion("type", [
  /** As the owner of `node`, which has the instance, or the instance that `as` names. */
  z.object({
    type: z.literal("call"),
    node: nodeName,
    instance: label,
    procedure: label,
    /** The arguments by name, as `formatValue` writes them. */
    with: z.string().max(limits.valueCharacters),
    as: label.optional(),
    withinMicros: count.optional(),
  }),
  /** Asks the node, or the board, how it is now. */
  z.object({ type: z.literal("inspect"), node: nodeName }),
]);
export type Question = z.infer<typeof question>;

/** It is handed over once, and answered in a later report. */
export const request = z.object({
  version,
  id: label,
  /** Of the poll that it answers, so that it cannot be played again or to another agent. */
  challenge: hex(16),
  question,
});
export type Request = z.infer<typeof request>;

/** The hub holds it until it has another order or a request, or `limits.holdMillis` have passed. */
export const poll = z.object({
  version,
  challenge: hex(16),
  /** The signature of the last order that the agent was given, whether or not it took it. */
  seen: hex(64).optional(),
});
export type Poll = z.infer<typeof poll>;

export const pollAnswer = z.object({
  version,
  /** An `Order`, unless its signature is the one `seen`. */
  order: signed.optional(),
  /** Each is a `Request`. */
  requests: z.array(signed).max(limits.requests),
});
export type PollAnswer = z.infer<typeof pollAnswer>;
