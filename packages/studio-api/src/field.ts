// A cluster in the field: its hub, agents, releases and rollouts. A lab has none of these routes.
// Times are milliseconds since 1970, on the hub's clock.

import type { Diagnostic } from "@ambience/lidl-lang";
import type { Plan } from "@ambience/manifest-model";
import type { Preview, Progress } from "@ambience/rollout";
import type { SourceLine } from "@ambience/wasm-node";
import { z } from "zod";
import type { BuildEvent } from "./builds.ts";
import { listOf, manifestName } from "./shapes.ts";

const releaseNumber = z.int().positive();
const nodeNames = listOf(z.string().max(128), 64);

/**
 * `GET /api/field`. The WebSocket `/api/field/changes` sends one at once, and again on each change.
 * Neither starts a hub. While none runs, it is what the last one knew.
 */
export interface FieldState {
  now: number;
  /** Present while one runs, in the studio's server or as `ambience hub`. */
  hub?: HubAddress;
  /** Whole sentences, such as that a file is damaged or that the hub could not start. */
  problems: string[];
  agents: AgentStatus[];
  /** Those that are kept, the oldest first. */
  releases: ReleaseSummary[];
  /** The release of the last rollout that finished. */
  current?: number;
  /** Of that release, and of a rollout that is running. In name order. */
  nodes: NodeStatus[];
  /** The one that is running, or else the last. */
  rollout?: RolloutStatus;
}

export interface HubAddress {
  /** What agents are told to dial. */
  url: string;
  /** Then only this machine's agents can reach it. */
  isLoopback: boolean;
}

export interface AgentStatus {
  /** Made from its host's name, and fit to show. */
  id: string;
  nodes: string[];
  enrolledAt: number;
  heardAt?: number;
  /** It has not reported lately, or no hub runs. */
  isAway: boolean;
  /** A sentence on why it does not follow the hub. */
  problem?: string;
}

export interface ReleaseSummary {
  number: number;
  createdAt: number;
  /** The manifest's file name. */
  deployment: string;
  /** How the last rollout to it stands. */
  outcome: Progress["journal"]["state"];
}

/** `GET /api/field/releases/NUMBER`. It never changes. */
export interface ReleaseDetail extends Omit<ReleaseSummary, "outcome"> {
  /** The project's texts. `new Map(files)` and `plan` are a `Design`. */
  files: [path: string, text: string][];
  plan: Plan;
  /**
   * `GET /api/field/releases/NUMBER/images/NODE` answers one. A board's is its ELF, and also comes
   * as `NODE.hex` and `NODE.bin`, to flash by hand.
   */
  images: { node: string; platform: string; identity: string; sha256: string }[];
}

export interface NodeStatus {
  node: string;
  isBoard?: true;
  /** The agent that runs it, or through which a board is reached. */
  agent?: string;
  /** The release whose image it runs. Absent if it was never heard, or runs an unknown image. */
  release?: number;
  /** Set while it runs an image that is a step on the way to `release`, such as `switch`. */
  stage?: string;
  /** What it last announced. */
  identity?: string;
  heardAt?: number;
  /**
   * `silent`: neither it nor its agent has been heard lately. `by-hand`: a board that waits to be
   * flashed. `unwatched`: no agent can reach it, so nothing is known.
   */
  health: "healthy" | "changing" | "failing" | "silent" | "by-hand" | "unwatched";
  /** A sentence on any health but `healthy` and `changing`. */
  problem?: string;
  /** The latest few, the oldest first. */
  crashes: { at: number; group?: string; reason: string; source?: SourceLine }[];
  /** Of an image on its way to a board, in bytes. */
  transfer?: { sent: number; total: number };
}

export interface RolloutStatus {
  /** Absent for the first release. */
  from?: number;
  to: number;
  preview: Preview;
  /** Its `journal` has the id, the state and any failure. */
  progress: Progress;
}

/**
 * `POST /api/field/enrolments` answers an `Enrolment`. Like every `POST` and `DELETE` here,
 * it starts the hub if none runs.
 */
export const enrolmentRequest = z.strictObject({
  nodes: nodeNames,
  /** An hour by default, and at most a week. */
  lastsSeconds: z.int().positive().optional(),
});
export type EnrolmentRequest = z.infer<typeof enrolmentRequest>;

export interface Enrolment {
  /** It works once. */
  code: string;
  /** What to run on the host, with the code in it. */
  command: string;
  nodes: string[];
  expiresAt: number;
  hub: HubAddress;
}

/** `POST /api/field/agents/ID/nodes` gives an agent more nodes. `DELETE /api/field/agents/ID` removes it. */
export const moreNodes = z.strictObject({ nodes: nodeNames });

/** `POST /api/field/previews` builds, and streams a `PreviewEvent` a line. Hanging up cancels. */
export const previewRequest = z.union([
  /** The saved files. By default, with the manifest of the current release. */
  z.strictObject({ deployment: manifestName.optional() }),
  /** Goes back to a release that is kept. */
  z.strictObject({ release: releaseNumber }),
]);
export type PreviewRequest = z.infer<typeof previewRequest>;

export type PreviewEvent =
  Extract<BuildEvent, { type: "progress" | "failed" }> | ({ type: "preview" } & BuiltPreview);

export interface BuiltPreview {
  /** Once it is started, its rollout's journal has this id. */
  id: string;
  from?: number;
  /** The release that it makes, or goes back to. */
  to: number;
  deployment: string;
  preview: Preview;
  /** The field runs this already, so there is nothing to start. */
  isEmpty: boolean;
  /** While there is one, it cannot start. They are looked for again when it is asked to. */
  blockers: Blocker[];
  /** Warnings. */
  diagnostics: Diagnostic[];
}

export interface Blocker {
  kind: "no-agent" | "agent-away" | "board-unheard" | "placement" | "rollout-running";
  /** Whole sentences, which say what to do about it. */
  text: string;
  nodes: string[];
}

export const longestSettleMicros = 3_600_000_000;

/** `POST /api/field/rollouts` starts exactly what that preview showed, and answers a `RolloutStatus`. */
export const rolloutRequest = z.strictObject({
  preview: z.string().max(100),
  /** How long each wave's nodes must run with no crash. 3 s by default. */
  settleMicros: z.int().nonnegative().max(longestSettleMicros).optional(),
});

// `POST /api/field/rollouts/cancel` rolls back the one that is running, and answers likewise.

/** `GET /api/field/logs`, with any number of `node=NAME`, lists the latest, the oldest first. */
export interface FieldLogLine {
  at: number;
  node: string;
  instance: string;
  text: string;
}

/** `POST /api/field/calls` calls a deployed instance as its owner, and answers a `FieldCallAnswer`. */
export const fieldCall = z.strictObject({
  instance: z.string().max(300),
  procedure: z.string().max(300),
  /** The arguments by name, as JSON text, so that a 64-bit integer stays exact. */
  with: z.string(),
  withinMicros: z.int().positive().optional(),
});
export type FieldCall = z.infer<typeof fieldCall>;

export type FieldCallAnswer = { type: "result"; value: string } | { type: "error"; error: string };
