// What a tab and its live cluster say to each other.

import type { RevokedToken } from "@ambience/manifest-model";
import type { BrowserSide } from "@ambience/wasm-node";
import { z } from "zod";
import type { BuildEvent } from "./builds.ts";
import type { ClickEvent, InvitationsEvent } from "./join.ts";
import { type AnswerEvent, boardsRequest, callRequest, type PeersEvent } from "./mesh.ts";

/**
 * Opening the WebSocket `/api/live?start=KEY` builds and starts the cluster, all but the node that
 * the tab itself runs and each board named by a `&plugged=NODE`. An `&invited=NODE` is left to a
 * tab that joins by a link. `&deployment=FILE` picks the manifest.
 * Closing it stops the cluster, and so does starting another.
 * After a reload or a lost connection, `/api/live?rejoin=KEY` repeats `built`, `keys`
 * and `started`, and carries on.
 */
export type LiveEvent =
  | ClockEvent
  | BuildEvent
  | OwnerKeys
  | RevokedEvent
  | InvitationsEvent
  | ClickEvent
  | LiveStart
  | Relayed
  | FaultsEvent
  | PeersEvent
  | AnswerEvent
  | { type: "ended"; message: string };

/** It greets each connection. The owner tells the nodes this date, by which tokens expire. */
export interface ClockEvent {
  type: "clock";
  /** The server's `Date.now()`. */
  now: number;
}

/** It comes before any node speaks. */
interface OwnerKeys {
  type: "keys";
  /** Each node's name, and in base64 the key of its owner's channel. */
  keys: [node: string, key: string][];
}

/** The project's whole list, which the owner passes on to the nodes. It comes with each change. */
interface RevokedEvent {
  type: "revoked";
  revoked: RevokedToken[];
}

export interface LiveStart extends BrowserSide {
  type: "started";
  /** What the tab's node dials: one URL for each neighbour on each of its WebSocket networks. */
  peers: { network: string; node: string; url: string }[];
  /** The boards that the server reaches on a serial port, as the manifest says. */
  serverPorts: { node: string; path: string }[];
  /** Where each export answers. A slash and a procedure's name follow the URL. */
  exports: { instance: string; url: string }[];
}

/** Bytes in base64, which travel both ways. */
const relayed = z.discriminatedUnion("type", [
  // One message of a node's owner's channel.
  z.strictObject({ type: z.literal("owner"), node: z.string(), data: z.base64() }),
  // Part of a line between a node in the browser and something on the server.
  z.strictObject({
    type: z.literal("line"),
    node: z.string(),
    network: z.string(),
    data: z.base64(),
  }),
  // A frame of the tab's node, on a network that is `relayed`.
  z.strictObject({
    type: z.literal("frame"),
    network: z.string(),
    neighbour: z.string(),
    data: z.base64(),
  }),
]);

export type Relayed = z.infer<typeof relayed>;

const liveFault = z.union([
  z.strictObject({ type: z.enum(["cut", "heal"]), network: z.string() }),
  z.strictObject({ type: z.literal("restart"), node: z.string() }),
]);

export type LiveFault = z.infer<typeof liveFault>;

/** All that a tab sends to its live cluster. */
export const liveRequest = z.union([relayed, liveFault, boardsRequest, callRequest]);

export type LiveRequest = z.infer<typeof liveRequest>;

/** It answers each `LiveFault`, and greets a tab that rejoins while a network is cut. */
export interface FaultsEvent {
  type: "faults";
  cut: string[];
  /** Why the fault could not be done. */
  refusal?: string;
}
