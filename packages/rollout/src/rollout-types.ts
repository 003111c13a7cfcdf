// A rollout with its images built, what it is run on, and how far it has come.

import type { Plan } from "@ambience/manifest-model";
import type { SourceLine } from "@ambience/wasm-node";
import type { Preview, Stage } from "./change-types.ts";

/** An image, by name. Its bytes are kept by whoever built it. */
export interface ImageName {
  /** What a node that runs it announces. */
  identity: string;
  sha256: string;
}

/** What one node is to run. Between two releases, `plan` is that node's own view of the cluster. */
export interface Target extends ImageName {
  plan: Plan;
}

export interface Move {
  node: string;
  /** What a rollback returns it to. Absent if it did not run. */
  before?: Target;
  /** Absent if it is to stop. */
  after?: Target;
  /** The groups that begin afresh with the new release's code. */
  starts: string[];
}

/** Its moves may happen in any order, and all are over before the next wave's begin. */
interface Wave {
  stage: Stage;
  moves: Move[];
}

/** It survives JSON, and never changes. */
export interface Rollout {
  format: 1;
  waves: Wave[];
  /** The nodes that need no wave. They are watched for crashes, and are told the new plan last. */
  bystanders: Move[];
  preview: Preview;
}

export interface Order {
  /** Giving an order again, with the same id, must be harmless. */
  id: string;
  node: string;
  /** Absent if the node is to stop. */
  target?: Target;
}

export interface Crash {
  group: string;
  /** On the fleet's clock. */
  atMicros: number;
  reason: string;
  source?: SourceLine;
}

/** The latest that is known of a node. */
export interface NodeReport {
  /** When the node itself was last heard, on the fleet's clock. */
  heardAtMicros: number;
  /** What it announces. Absent if it does not run. */
  identity?: string;
  /** Whether every group of that image has started. */
  isUp: boolean;
  /** The last order that its host has taken up. `reason` is a sentence on why it failed. */
  order?: { id: string; state: "working" | "done" | "failed"; reason?: string };
  /** Of an image on its way to a board, in bytes. */
  transfer?: { sent: number; total: number };
  /** The latest few, of any image. */
  crashes: Crash[];
}

/** The nodes that a rollout drives. */
export interface Fleet {
  /** In microseconds. It goes on across the life of a process, as the date does. */
  now(): number;
  /** Lets that much time pass, or less if there is news. */
  wait(micros: number): Promise<void>;
  /** The order stands until the node's next. This must not wait for the node. */
  tell(order: Order): Promise<void>;
  /** Nothing if it was never heard. This must not wait for the node, but may prompt it to report. */
  hear(node: string): Promise<NodeReport | undefined>;
}

export interface Failure {
  kind: "refused" | "timeout" | "crashed" | "cancelled";
  node?: string;
  /** A sentence. */
  reason: string;
  source?: SourceLine;
}

/** All that a rollout must remember. It is saved before each act, and survives JSON. */
export interface Journal {
  format: 1;
  /** Of this run of the rollout. Its orders' ids begin with it. */
  id: string;
  state: "rolling-out" | "rolling-back" | "finished" | "rolled-back";
  /** The wave that is being done or undone. One past the last is the final check. */
  wave: number;
  startedAtMicros: number;
  /** The groups that were crashing already, once that is known. Their old code may go on so. */
  ailing?: { node: string; group: string }[];
  failure?: Failure;
  failedInWave?: number;
  /** Those that did not follow the rollback. Each is left ordered to the old release. */
  stranded: string[];
}

export interface NodeProgress {
  node: string;
  state: "waiting" | "working" | "settling" | "done" | "failed" | "undoing" | "undone" | "stranded";
  transfer?: { sent: number; total: number };
}

export interface Progress {
  journal: Journal;
  waves: { stage: Stage; nodes: NodeProgress[] }[];
}
