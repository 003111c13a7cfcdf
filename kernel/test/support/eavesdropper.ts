// What someone on a network can do. It has docs/internals/protocols.md's key exchange and sealing
// once more, on Node.js's own cryptography.

import { createDecipheriv, hkdfSync } from "node:crypto";
import type { SentFrame, Simulation } from "@ambience/wasm-node";
import { parseFrameHead } from "../../../wasm-node/src/frame-head.ts";

const TAG_AT = 40;
const BODY_AT = 56;

export const kindOf = ({ bytes }) => parseFrameHead(bytes).kind;

/** Puts a frame on its network, and gives the verdict of the last node that it reaches. */
export async function inject(simulation: Simulation, frame: SentFrame) {
  const verdicts: string[] = [];
  simulation.injectFrame(frame, ({ verdict }) => verdicts.push(verdict));
  await simulation.wait(20_000);
  return verdicts.at(-1);
}

/** What someone who has recorded a session, and later learns the pair's key, can read of it. */
export function eavesdrop(frames, pairKey: Uint8Array): string {
  const shareIn = (kind) =>
    frames.find((frame) => kindOf(frame) === kind).bytes.subarray(BODY_AT, BODY_AT + 32);
  const salt = Buffer.concat([shareIn("hello"), shareIn("welcome")]);
  const key = Buffer.from(hkdfSync("sha256", Buffer.concat([pairKey], 64), salt, "", 32));
  return frames.map((frame) => open(key, frame)).join("");
}

function open(key: Buffer, frame): string {
  const { bytes } = frame;
  const nonce = Buffer.alloc(12);
  nonce[0] = kindOf(frame) === "request" ? 0 : 1;
  nonce.set(bytes.subarray(20, 24), 4);
  const cipher = createDecipheriv("chacha20-poly1305", key, nonce, { authTagLength: 16 });
  cipher.setAAD(bytes.subarray(0, TAG_AT), { plaintextLength: bytes.length - BODY_AT });
  cipher.setAuthTag(bytes.subarray(TAG_AT, BODY_AT));
  const text = cipher.update(bytes.subarray(BODY_AT)).toString("latin1");
  try {
    cipher.final();
    return text;
  } catch {
    return "";
  }
}
