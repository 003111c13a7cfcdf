// What an owner tells a node, as kernel/node/owner/channel.hpp reads it.

import { MESSAGE_HEAD_BYTES, viewOf } from "./messages.ts";

const toNode = {
  hello: 1,
  call: 2,
  metrics: 3,
  crash: 4,
  revoke: 5,
  booted: 6,
  callAs: 7,
  drain: 8,
} as const;

export function helloMessage(
  id: number,
  wishes: { isTracing: boolean; payloadLimit: number; unixSeconds: number },
): Uint8Array {
  const { isTracing, payloadLimit, unixSeconds } = wishes;
  return pack(
    toNode.hello,
    Number(isTracing),
    [id, payloadLimit, unixSeconds],
    0,
    new Uint8Array(),
  );
}

export function callMessage(
  id: number,
  target: { instance: number; procedure: number; client?: number },
  withinMicros: number,
  payload: Uint8Array,
): Uint8Array {
  const words = [id, target.instance, target.procedure];
  if (target.client === undefined) return pack(toNode.call, 0, words, withinMicros, payload);
  const body = new Uint8Array(4 + payload.length);
  viewOf(body).setUint32(0, target.client, true);
  body.set(payload, 4);
  return pack(toNode.callAs, 0, words, withinMicros, body);
}

export function metricsMessage(id: number): Uint8Array {
  return pack(toNode.metrics, 0, [id, 0, 0], 0, new Uint8Array());
}

export function crashMessage(group: number): Uint8Array {
  return pack(toNode.crash, 0, [0, group, 0], 0, new Uint8Array());
}

export function bootedMessage(node: number, epoch: number): Uint8Array {
  return pack(toNode.booted, 0, [0, node, epoch], 0, new Uint8Array());
}

export function drainMessage(id: number): Uint8Array {
  return pack(toNode.drain, 0, [id, 0, 0], 0, new Uint8Array());
}

export function revokeMessage(id: number, revocations: Uint8Array[]): Uint8Array {
  const body = Uint8Array.from(revocations.flatMap((each) => [...each]));
  return pack(toNode.revoke, 0, [id, 0, 0], 0, body);
}

function pack(kind: number, detail: number, words: number[], micros: number, body: Uint8Array) {
  const message = new Uint8Array(MESSAGE_HEAD_BYTES + body.length);
  const view = new DataView(message.buffer);
  message.set([kind, detail]);
  for (const [index, word] of words.entries()) view.setUint32(4 + 4 * index, word, true);
  view.setBigUint64(16, BigInt(Math.ceil(micros)), true);
  message.set(body, MESSAGE_HEAD_BYTES);
  return message;
}
