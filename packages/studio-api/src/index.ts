// The routes of the studio's server, and what travels over them. Any refusal is a `Failure`.

import type { Diagnostic } from "@ambience/lidl-lang";
import { isManifestFile, type Plan, type RevokedToken } from "@ambience/manifest-model";
import type { BrowserSide } from "@ambience/wasm-node";
import { z } from "zod";
import type { ClickEvent, InvitationsEvent } from "./join.ts";
import { listOf } from "./list.ts";
import {
  type AnswerEvent,
  boardsRequest,
  callRequest,
  type PeersEvent,
  type Seat,
} from "./mesh.ts";

export * from "./field.ts";
export * from "./history.ts";
export * from "./home.ts";
export * from "./join.ts";
export * from "./lab.ts";
export * from "./language.ts";
export * from "./lessons.ts";
export * from "./mesh.ts";
export * from "./paths.ts";
export * from "./tokens.ts";

export interface Failure {
  message: string;
}

export interface StoredFile {
  path: string;
  /** Without a BOM and with LF line ends; a save puts back what the file had. */
  text: string;
  /** A hash of the bytes on disk. */
  revision: string;
}

/** A picture or another file that is not edited. `GET /api/assets/PATH` reads one, and `PUT` adds one. */
export interface Asset {
  path: string;
  size: number;
  /** Changes whenever the file does. */
  revision: string;
}

/** `POST /api/asset-moves` renames an asset, or deletes it if `to` is null. */
export const assetMove = z.strictObject({ from: z.string(), to: z.string().nullable() });

/** `GET /api/project` */
export interface ProjectSnapshot {
  name: string;
  /** Tells this folder from others of that name; unsent edits are kept under it in the browser. */
  id: string;
  /** The manifest that the server was started on, such as `deployment.yaml`. */
  deployment: string;
  files: StoredFile[];
  assets: Asset[];
  /** Files that could not be read as text, and why. */
  unreadable: Diagnostic[];
  /** Set by a lab, which says more at `/api/lab/projects/ID`. */
  isInLab?: true;
  /** Then only the routes that read are there, and builds only for the simulator. */
  isReadOnly?: true;
  /** The project is its owner's seat in a class mesh, which going live then joins. */
  seat?: Seat;
}

/** `PUT /api/file` answers a `SaveResult`, with status 409 when `saved` is false. */
export const saveRequest = z.strictObject({
  path: z.string(),
  /** Null deletes the file. */
  text: z.string().nullable(),
  /** The revision that the edit started from; null for a new file. */
  base: z.string().nullable(),
});
export type SaveRequest = z.infer<typeof saveRequest>;
export type SaveResult =
  { saved: true; revision: string | null } | { saved: false; current: StoredFile | null };

/** The WebSocket `/api/changes` sends one whenever a file changes on disk, whoever wrote it. */
export interface FileChange {
  path: string;
  /** Always null for an asset. */
  current: StoredFile | null;
  /** Set, with `current` null, when the file is there but cannot be read as text. */
  unreadable?: Diagnostic;
}

/** `POST /api/builds` builds the saved files and streams a `BuildEvent` a line. Hanging up cancels. */
export const buildRequest = z.strictObject({
  /** Builds every node as wasm, for the simulator. */
  sim: z.boolean(),
  /** The manifest's file name. By default, the one that the server was started on. */
  deployment: z.string().refine(isManifestFile, "This is no manifest's file name").optional(),
  /** All by default. */
  nodes: listOf(z.string(), 10_000).optional(),
  /** Builds the deployment with these changes, and writes nothing to the project's folder. */
  variant: z
    .strictObject({
      moves: listOf(z.strictObject({ instance: z.string(), in: z.string() }), 1000),
      devices: listOf(z.string(), 1000),
    })
    .optional(),
});
export type BuildRequest = z.infer<typeof buildRequest>;

/**
 * `GET /api/images/SHA256` answers the image: wasm, or a board's ELF. A board's also comes as
 * `SHA256.hex` and `SHA256.bin`.
 */
export interface ImageSummary {
  node: string;
  platform: string;
  sha256: string;
  /** The hash that a node running this image announces. */
  identity: string;
  flash: number;
  ram: number;
  kernel: PartSize;
  groups: (PartSize & { name: string })[];
  /**
   * What `updates` costs a real board, in bytes of flash. `updater` is part of the kernel's, and
   * `slot` is the most that `flash` may be.
   */
  updates?: Record<"loader" | "record" | "updater" | "slot" | "secondSlot", number>;
  rebuilt: boolean;
}

/** In bytes. `ram` is its stack and static data, and `memory` the same with its heap. */
export interface PartSize {
  flash: number;
  ram: number;
  memory: number;
}

/** `GET /api/generated/sim` and `/api/generated/real` list the C++ of the last such build. */
export interface GeneratedFile {
  path: string;
  text: string;
}

export type BuildEvent =
  | { type: "progress"; message: string; done: number; total: number }
  | { type: "built"; plan: Plan; images: ImageSummary[]; diagnostics: Diagnostic[] }
  | { type: "failed"; diagnostics: Diagnostic[]; message?: string };

/**
 * Opening the WebSocket `/api/live?start=KEY` builds and starts the cluster, all but the node that
 * the tab itself runs and each board named by a `&plugged=NODE`. An `&invited=NODE` is left to a
 * tab that joins by a link. `&deployment=FILE` picks the manifest.
 * Closing it stops the cluster, and so does starting another.
 * After a reload or a lost connection, `/api/live?rejoin=KEY` repeats `built`, `keys`
 * and `started`, and carries on.
 */
export type LiveEvent =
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

/** It comes before any node speaks. */
export interface OwnerKeys {
  type: "keys";
  /** Each node's name, and in base64 the key of its owner's channel. */
  keys: [node: string, key: string][];
}

/** The project's whole list, which the owner passes on to the nodes. It comes with each change. */
export interface RevokedEvent {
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
