// What an onlooker needs of kernel/node/overlay/frame.hpp.
// docs/internals/protocols.md has the format.

const VERSION = 2;
export const FRAME_HEAD_BYTES = 40;
export const FRAME_TAG_BYTES = 16;

export const frameKinds = [
  "request",
  "request ack",
  "reply",
  "reply ack",
  "stale",
  "probe",
  "probe ack",
  "hello",
  "welcome",
  "closed",
  "asleep",
  "awake",
  "check-in",
  "check-in answer",
] as const;

export type FrameKind = (typeof frameKinds)[number];

export type FrameHead = {
  kind: FrameKind;
  /** The same in every frame of one call or key exchange on one route, both ways and on every hop. */
  exchange: string;
  /** Counts the client's transmissions. The server echoes it. */
  round: number;
  fragment: number;
};

/** What a node can make of a frame, in the order of `frame_verdict`. */
export const frameVerdicts = [
  "accepted",
  "forwarded",
  "malformed",
  "forged",
  "replayed",
  "unknown session",
  "unknown route",
  "no memory",
  "held",
  "asleep",
  "out of date",
] as const;

export type FrameVerdict = (typeof frameVerdicts)[number];

export function parseFrameHead(frame: Uint8Array): FrameHead | undefined {
  const kind = frameKinds[(frame[1] ?? 0) - 1];
  if (frame.length < FRAME_HEAD_BYTES || frame[0] !== VERSION || !kind) return undefined;
  const view = new DataView(frame.buffer, frame.byteOffset, FRAME_HEAD_BYTES);
  const word = (offset: number) => view.getUint32(offset, true);
  const [route, session, call] = [word(8), word(16), word(24)];
  return {
    kind,
    exchange: `${session} ${route} ${kind === "hello" || kind === "welcome" ? "hello" : call}`,
    round: view.getUint8(3),
    fragment: view.getUint16(36, true),
  };
}
