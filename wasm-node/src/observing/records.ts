// What a recording holds. Each record lies in the lane of a node or a network, in microseconds.

import type { SpanEvent } from "../cluster.ts";
import type { FrameKind } from "../frame-head.ts";

interface Placed {
  /** Counts up. A replay gives the same record the same id. */
  id: number;
  lane: string;
  start: number;
  end: number;
}

/** One that was over its node's limit has no text. */
export type Payload = { bytes: number; text?: string };

export type Parties = Pick<
  SpanEvent,
  "trace" | "span" | "client" | "server" | "procedure" | "kind"
>;

/** A call as its client saw it. Until it has an outcome, its `end` means nothing. */
export interface CallRecord extends Placed, Parties {
  type: "call";
  parent: number;
  outcome?: SpanEvent["outcome"];
  /** As its client measured it. Live, `start` is known only from when the reports arrived. */
  durationMicros?: number;
  arguments?: Payload;
  result?: Payload;
  /** The longest that it waited at a holder. */
  heldMicros?: number;
  /** Of its frames, on all hops. */
  frames: { sent: number; lost: number; sentAgain: number };
}

/** A call from another node, from the arrival of its request to the start of its reply. */
interface ServingRecord extends Placed {
  type: "serving";
  call: CallRecord;
}

/** Frames of one kind and one call that were sent together, on one hop. */
export interface BurstRecord extends Placed {
  type: "burst";
  from: string;
  to: string;
  kind: FrameKind;
  frames: number;
  lost: number;
  bytes: number;
  isRetry: boolean;
  /** Absent for a probe, and until the client has said which call it is. */
  call?: CallRecord;
}

/** A sleeper's time with its receivers on. While it `isOpen`, its `end` means nothing. */
export interface AwakeRecord extends Placed {
  type: "awake";
  isOpen: boolean;
}

/** A call's wait at a holder. */
export interface HeldRecord extends Placed {
  type: "held";
  sleeper: string;
  outcome: "delivered" | "expired" | "no room";
  call?: CallRecord;
}

/** A moment: a boot, a crash, a fault. */
interface MarkRecord extends Placed {
  type: "mark";
  text: string;
  isTrouble: boolean;
}

export type Recorded =
  CallRecord | ServingRecord | BurstRecord | AwakeRecord | HeldRecord | MarkRecord;

export function callOf(record: Recorded): CallRecord | undefined {
  if (record.type === "mark" || record.type === "awake") return undefined;
  return record.type === "call" ? record : record.call;
}

export function isUnderWay(record: Recorded): boolean {
  if (record.type === "awake") return record.isOpen;
  return record.type === "call" && record.outcome === undefined;
}

export function payloadText(payload: Payload | undefined): string | undefined {
  return payload && (payload.text ?? `${payload.bytes} bytes`);
}

/** One line for people. */
export function titleOf(record: Recorded): string {
  switch (record.type) {
    case "call":
      return `${record.client} → ${invocationOf(record)}`;
    case "serving":
      return invocationOf(record.call);
    case "burst":
      return burstTitle(record);
    case "awake":
      return "awake";
    case "held":
      return heldTitle(record);
    case "mark":
      return record.text;
  }
}

function invocationOf(call: CallRecord): string {
  const answer = call.outcome === "ok" ? payloadText(call.result) : call.outcome;
  const invocation = `${call.server}.${call.procedure}(${payloadText(call.arguments) ?? "…"})`;
  return answer === undefined ? invocation : `${invocation} → ${answer}`;
}

function heldTitle({ sleeper, outcome, call }: HeldRecord): string {
  const what = call ? `${call.server}.${call.procedure}` : "a call";
  if (outcome === "no room") return `no room to hold ${what} for ${sleeper}`;
  return `${what} held for ${sleeper}${outcome === "expired" ? ", then dropped" : ""}`;
}

function burstTitle({ kind, frames, lost, isRetry }: BurstRecord): string {
  const what = `${kind === "stale" ? "unknown session" : kind}${isRetry ? " sent again" : ""}`;
  if (frames === 1) return lost > 0 ? `lost: ${what}` : what;
  return `${what}, ${frames} packets${lost > 0 ? `, ${lost} lost` : ""}`;
}

/** Gives each the first row that is free, or else the last. They must be in the order of their starts. */
export function packRows(spans: readonly Pick<Placed, "start" | "end">[], most = Infinity) {
  const ends: number[] = [];
  return spans.map(({ start, end }) => {
    const free = ends.findIndex((until) => until <= start);
    const row = free === -1 ? Math.min(ends.length, most - 1) : free;
    ends[row] = end;
    return row;
  });
}
