// What passes between a cluster and the process of one of its nodes.

import type { Address, Plan, PlannedExport } from "@ambience/manifest-model";

export interface Endpoint {
  network: string;
  kind: "udp" | "websocket";
  address: Address;
}

/** Who may open a WebSocket to a node. */
export interface Admission {
  /** Made afresh for each cluster, and part of every URL. */
  secret: string;
  /** The one web page that may. Programs send no origin. */
  origin?: string;
}

/** A neighbour that this node sends datagrams to, or dials. */
export type Peer = { network: string; node: string } & (
  | { address: Address; isBoard?: boolean }
  | { url: string }
);

/** Where a node listens. A port of 0 is filled in once it does. */
export interface Listening {
  endpoints: Endpoint[];
  /** Those that go via this node. */
  exports: PlannedExport[];
}

export interface NodeSetup extends Listening {
  node: string;
  plan: Plan;
  /** The project's, from which the paths of certificates lead. */
  folder: string;
  image: Uint8Array;
  /** The networks on which it has a byte stream, in the order of their descriptors. */
  lines: string[];
  admission: Admission;
}

/** What a new release may change of a running process. */
export type NextSetup = Pick<NodeSetup, "plan" | "image" | "endpoints" | "exports">;

/** Each is answered, in order, by `done` or `failed`. */
export type Request =
  | { type: "listen"; setup: NodeSetup }
  | { type: "boot"; peers: Peer[] }
  | { type: "replace"; next: NextSetup; peers: Peer[] }
  | { type: "cut"; networks: string[] };

export type ToNode = Request | { type: "owner"; message: Uint8Array } | { type: "drained" };

export type FromNode =
  | { type: "done"; listening: Listening }
  /** In the course of `replace`, if the node must restart. Only its owner can have it drain. */
  | { type: "drain" }
  | { type: "failed"; reason: string }
  | { type: "owner"; message: Uint8Array };
