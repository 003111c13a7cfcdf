// What a node tells its owner, as kernel/node/owner/channel.hpp writes it.

import { bytesToHex } from "@noble/hashes/utils.js";
import { FRAME_HEAD_BYTES, type FrameHead, parseFrameHead } from "../frame-head.ts";
import type { GroupMetrics } from "../metrics.ts";
import { MESSAGE_HEAD_BYTES, readLong, viewOf } from "./messages.ts";

const IDENTITY_BYTES = 32;
const SPAN_BYTES = 24;
const METRICS_BYTES = 48;
const SENT_BYTES = FRAME_HEAD_BYTES + 8;

const fromNode = {
  identity: 1,
  result: 2,
  log: 3,
  call: 4,
  crashed: 5,
  span: 6,
  metrics: 7,
  arguments: 8,
  answer: 9,
  sent: 10,
  denied: 11,
  forged: 12,
  switched: 13,
  listening: 14,
  held: 15,
} as const;

const heldOutcomes = ["delivered", "expired", "no room"] as const;

/** Which node a board is, and which image it runs. */
export type Announcement = { nodeId: number; identity: string };

type Parties = { kind: number; client: number; server: number; procedure: number };
type Counts = Omit<GroupMetrics, "group" | "restarts" | "isUp">;

export type Report = { micros: number } & (
  | ({ type: "identity"; id: number; epoch: number; messageLimit: number } & Announcement)
  | { type: "result"; id: number; status: number; elapsed: number; payload: Uint8Array }
  | { type: "log"; instance: number; text: string }
  | ({ type: "call"; trace: number; span: number } & Parties)
  | {
      type: "payload";
      part: "arguments" | "result";
      span: number;
      server: number;
      procedure: number;
      bytes: number;
      /** Absent if it was over the limit. */
      message?: Uint8Array;
    }
  | {
      type: "sent";
      link: number;
      neighbour: number;
      span: number;
      head: FrameHead;
      frames: number;
      bytes: number;
    }
  /** In a span of the owner's own call, `client` is that call's id. */
  | ({ type: "span" } & Parties & ReturnType<typeof parseSpan>)
  | {
      type: "crashed";
      fault: number;
      group: number;
      instance: number;
      willReboot: boolean;
      addresses: number[];
    }
  /** `source` is the caller's node, or within a node the client. */
  | { type: "denied"; refusal: number; source: number; server: number; procedure: number }
  /** `caller` is only what the frame claimed. */
  | { type: "forged"; link: number; caller: number }
  | { type: "listening"; isListening: boolean }
  | {
      type: "held";
      sleeper: number;
      head: FrameHead;
      heldMicros: number;
      outcome: (typeof heldOutcomes)[number];
    }
  /** Group 0 is the kernel, which comes last. */
  | { type: "metrics"; id: number; group: number; restarts: number; isUp: boolean; counts: Counts }
  /** It runs that image's groups now, though it announces the earlier one until all is done. */
  | { type: "switched"; identity: string }
);

export type ReportOf<Type> = Extract<Report, { type: Type }>;

/** Undefined for what this version does not know. */
export function parseReport(message: Uint8Array): Report | undefined {
  if (message.length < MESSAGE_HEAD_BYTES) return undefined;
  const view = viewOf(message);
  const detail = view.getUint8(1);
  const first = view.getUint32(4, true);
  const second = view.getUint32(8, true);
  const third = view.getUint32(12, true);
  const micros = readLong(view, 16);
  const body = message.subarray(MESSAGE_HEAD_BYTES);
  const parties = { kind: detail, client: first, server: second, procedure: third };
  switch (message[0]) {
    case fromNode.identity: {
      if (body.length < IDENTITY_BYTES + 4) return undefined;
      const identity = bytesToHex(body.subarray(0, IDENTITY_BYTES));
      const nodeId = viewOf(body).getUint32(IDENTITY_BYTES, true);
      const life = { epoch: second, messageLimit: third };
      return { type: "identity", micros, id: first, ...life, identity, nodeId };
    }
    case fromNode.result: {
      const elapsed = second + third * 2 ** 32;
      return { type: "result", micros, id: first, status: detail, elapsed, payload: body };
    }
    case fromNode.log:
      return { type: "log", micros, instance: first, text: new TextDecoder().decode(body) };
    case fromNode.call: {
      if (body.length < 8) return undefined;
      const word = (at: number) => viewOf(body).getUint32(at, true);
      return { type: "call", micros, ...parties, trace: word(0), span: word(4) };
    }
    case fromNode.denied: {
      const call = { source: first, server: second, procedure: third };
      return { type: "denied", micros, refusal: detail, ...call };
    }
    case fromNode.forged:
      return { type: "forged", micros, link: first, caller: second };
    case fromNode.listening:
      return { type: "listening", micros, isListening: detail !== 0 };
    case fromNode.held: {
      const [head, outcome] = [parseFrameHead(body), heldOutcomes[detail]];
      const heldMicros = second + third * 2 ** 32;
      return head && outcome && { type: "held", micros, sleeper: first, head, heldMicros, outcome };
    }
    case fromNode.arguments:
    case fromNode.answer: {
      if (detail !== 0 && body.length < 4) return undefined;
      const part = message[0] === fromNode.arguments ? "arguments" : "result";
      const content =
        detail === 0
          ? { bytes: body.length, message: body }
          : { bytes: viewOf(body).getUint32(0, true) };
      const call = { span: first, server: second, procedure: third };
      return { type: "payload", micros, part, ...call, ...content };
    }
    case fromNode.sent: {
      const head = parseFrameHead(body);
      if (!head || body.length < SENT_BYTES) return undefined;
      const frames = viewOf(body).getUint32(FRAME_HEAD_BYTES, true);
      const bytes = viewOf(body).getUint32(FRAME_HEAD_BYTES + 4, true);
      const hop = { link: first, neighbour: second };
      return { type: "sent", micros, ...hop, span: third, head, frames, bytes };
    }
    case fromNode.span:
      if (body.length < SPAN_BYTES) return undefined;
      return { type: "span", micros, ...parties, ...parseSpan(viewOf(body)) };
    case fromNode.crashed:
      return {
        type: "crashed",
        micros,
        fault: detail,
        group: first,
        instance: second,
        willReboot: third !== 0,
        addresses: Array.from({ length: body.length >> 2 }, (_, index) =>
          viewOf(body).getUint32(4 * index, true),
        ),
      };
    case fromNode.metrics: {
      if (body.length < METRICS_BYTES) return undefined;
      const counts = parseCounts(viewOf(body));
      return {
        type: "metrics",
        micros,
        id: first,
        group: second,
        restarts: third,
        isUp: detail !== 0,
        counts,
      };
    }
    case fromNode.switched:
      return { type: "switched", micros, identity: bytesToHex(body) };
    default:
      return undefined;
  }
}

function parseSpan(body: DataView) {
  return {
    trace: body.getUint32(0, true),
    span: body.getUint32(4, true),
    parent: body.getUint32(8, true),
    status: body.getUint32(12, true),
    durationMicros: readLong(body, 16),
  };
}

/** `group_metrics` in kernel/base/metrics.hpp. */
function parseCounts(body: DataView): Counts {
  return {
    calls: readLong(body, 0),
    errors: readLong(body, 8),
    totalLatencyMicros: readLong(body, 16),
    worstLatencyMicros: readLong(body, 24),
    heap: { bytes: body.getUint32(32, true), peakBytes: body.getUint32(36, true) },
    queued: body.getUint32(40, true),
    peakQueued: body.getUint32(44, true),
  };
}
