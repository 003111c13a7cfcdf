import type { Value } from "@ambience/lidl-lang";
import type { BindingKind, CallError, FaultStep } from "@ambience/manifest-model";
import type { Fault } from "./crash-causes.ts";
import type { FrameHead } from "./frame-head.ts";
import type { NodeMetrics } from "./metrics.ts";
import type { Twins } from "./simulation/twins/twins.ts";

/**
 * `micros` is how long the call took on the clock of the instance's node. It has a `trace` while
 * the node is tracing.
 */
export type CallOutcome = { micros: number; trace?: number } & (
  | { ok: true; value: Value }
  | { ok: false; error: CallError }
);

export interface CallRequest {
  instance: string;
  procedure: string;
  with: Record<string, Value>;
  /** The instance from whose node, and by whose wires, the call goes. By default it needs none. */
  as?: string;
  /** 5 s by default. */
  withinMicros?: number;
}

/** What a node reports on its owner's channel. `micros` is its clock. */
export type NodeEvent = { node: string; micros: number } & (
  | { type: "booted"; identity: string }
  /** It has taken another image without restarting. */
  | { type: "adopted"; identity: string }
  | { type: "log"; instance: string; text: string }
  /** One instance called another, and this is the way that the call really took. */
  | {
      type: "call";
      trace: number;
      span: number;
      client: string;
      server: string;
      procedure: string;
      kind: BindingKind;
    }
  /** What a call carried through its client's kernel. One over the limit has no `value`. */
  | {
      type: "payload";
      part: "arguments" | "result";
      span: number;
      server: string;
      procedure: string;
      bytes: number;
      value?: Value;
    }
  /** A frame or a burst left the node. `span` is its call's if it is the client's request, or 0. */
  | {
      type: "sent";
      network: string;
      to: string;
      span: number;
      head: FrameHead;
      frames: number;
      bytes: number;
    }
  /** A sleeper has turned its receivers on or off. */
  | { type: "listening"; isListening: boolean }
  /** The wait of a call's first frame, or of its hello, has ended at this holder. */
  | {
      type: "held";
      sleeper: string;
      head: FrameHead;
      heldMicros: number;
      outcome: "delivered" | "expired" | "no room";
    }
  /** A call ended, as its client saw it. `parent` is the call being served when it was made, or 0. */
  | {
      type: "span";
      trace: number;
      span: number;
      parent: number;
      client: string;
      server: string;
      procedure: string;
      kind: BindingKind | "owner";
      outcome: CallError | "ok";
      durationMicros: number;
    }
  | {
      type: "crashed";
      group: string;
      fault: Fault;
      /** For people: the instance, and what happened to it. */
      reason: string;
      service?: string;
      source?: SourceLine;
    }
);

export type SpanEvent = Extract<NodeEvent, { type: "span" }>;
export type CrashEvent = Extract<NodeEvent, { type: "crashed" }>;

/** In one of the project's files. */
export type SourceLine = { file: string; line: number };

/** A running deployment, simulated or live, as its owner sees it. */
export interface Cluster {
  /** Only a simulation can work its devices from outside. */
  readonly twins?: Pick<Twins, "set" | "outputOf">;
  /** Rejects with a `ValueError` if the arguments do not fit the procedure. */
  call(request: CallRequest): Promise<CallOutcome>;
  /** A `call` that moves no time. A live cluster's time is its own, so it has no need of one. */
  begin?(request: CallRequest): Promise<CallOutcome>;
  /** Lets this much of the nodes' own time pass. */
  wait(micros: number): Promise<void>;
  cut(network: string): Promise<void>;
  heal(network: string): Promise<void>;
  /** Resolves once the node answers again. */
  restart(node: string): Promise<void>;
  crash(group: string): Promise<void>;
  /** Only a simulation can take every kind of fault. It does not wait for a node to boot. */
  inject?(fault: FaultStep): void;
  /** Asks every node, in the order of the plan. It waits for one that is restarting. */
  metrics(): Promise<NodeMetrics[]>;
  stop(): Promise<void>;
}
