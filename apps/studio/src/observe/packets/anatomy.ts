// A frame's parts, as anyone on its network can read them.
// docs/internals/protocols.md has the format.

import { callErrors, idOf, type Plan, sessionTerms } from "@ambience/manifest-model";
import { FRAME_HEAD_BYTES, FRAME_TAG_BYTES, frameKinds } from "@ambience/wasm-node";

export const bodyStart = FRAME_HEAD_BYTES + FRAME_TAG_BYTES;

export interface HeadField {
  name: string;
  start: number;
  size: number;
  value: string;
}

type Wording = (value: number, plan: Pick<Plan, "nodes">) => string;

const flagNames = {
  1: "last of a burst",
  2: "wants an ack",
  4: "only call",
  8: "rebooting",
  [sessionTerms.inClear]: "in clear",
  [sessionTerms.forwardSecret]: "forward secret",
  [sessionTerms.fromIngress]: "from an ingress",
};

const asId = (value: number) => value.toString(16).padStart(8, "0");
const asFlags = (value: number) =>
  Object.entries(flagNames)
    .flatMap(([bit, name]) => (value & Number(bit) ? name : []))
    .join(", ") || "none";

/** In order, with their sizes. */
const layout: [name: string, size: number, wording?: Wording][] = [
  ["version", 1],
  ["kind", 1, (value) => frameKinds[value - 1] ?? `unknown (${value})`],
  ["flags", 1, asFlags],
  ["round", 1],
  ["outcome", 1, (value) => (value === 0 ? "no error" : (callErrors[value - 1] ?? String(value)))],
  ["burst", 1],
  ["slot", 2],
  ["route", 4, asId],
  [
    "caller",
    4,
    (value, { nodes }) => nodes.find(({ name }) => idOf(name) === value)?.name ?? asId(value),
  ],
  ["session", 4, asId],
  ["counter", 4],
  ["call", 4],
  ["remaining", 4, (value) => (value === 2 ** 32 - 1 ? "no deadline" : `${value} ms`)],
  ["size", 4],
  ["fragment", 2],
  ["fragment size", 2],
];

export function headOf(frame: Uint8Array, plan: Pick<Plan, "nodes">): HeadField[] {
  let end = 0;
  return layout.map(([name, size, wording = String]) => {
    const start = end;
    end += size;
    const value = frame.subarray(start, end).reduceRight((sum, byte) => sum * 256 + byte, 0);
    return { name, start, size, value: wording(value, plan) };
  });
}

/** These are no part of a session, and hold nothing secret. */
const unsealedKinds = [
  "hello",
  "welcome",
  "stale",
  "asleep",
  "awake",
  "check-in",
  "check-in answer",
];

export function isEncrypted(frame: Uint8Array): boolean {
  const [, kind = 0, flags = 0] = frame;
  return (
    !unsealedKinds.includes(frameKinds[kind - 1] ?? "") && (flags & sessionTerms.inClear) === 0
  );
}

/** Bits are counted from the first byte's lowest. */
export function withFlipped(frame: Uint8Array, bits: readonly number[]): Uint8Array {
  const flipped = frame.slice();
  for (const bit of bits) flipped[bit >> 3] = (flipped[bit >> 3] ?? 0) ^ (1 << (bit & 7));
  return flipped;
}
