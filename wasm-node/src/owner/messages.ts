// The owner's side of kernel/node/owner_channel.hpp. docs/protocol.md has the format.

const VERSION = 1;
const HEAD_BYTES = 24;
const IDENTITY_BYTES = 32;

const toNode = { hello: 1, call: 2 } as const;
const fromNode = { identity: 1, result: 2, log: 3, call: 4, crashed: 5 } as const;

export type Report = { micros: number } & (
  | { type: "identity"; id: number; epoch: number; identity: string; messageLimit: number }
  | { type: "result"; id: number; status: number; elapsed: number; payload: Uint8Array }
  | { type: "log"; instance: number; text: string }
  | { type: "call"; kind: number; client: number; server: number; procedure: number }
  | { type: "crashed"; fault: number; group: number; instance: number; willReboot: boolean }
);

export function helloMessage(id: number, tracing: boolean): Uint8Array {
  return pack(toNode.hello, Number(tracing), [id, 0, 0], 0, new Uint8Array());
}

export function callMessage(
  id: number,
  target: { instance: number; procedure: number },
  withinMicros: number,
  payload: Uint8Array,
): Uint8Array {
  return pack(toNode.call, 0, [id, target.instance, target.procedure], withinMicros, payload);
}

function pack(kind: number, detail: number, words: number[], micros: number, body: Uint8Array) {
  const message = new Uint8Array(HEAD_BYTES + body.length);
  const view = new DataView(message.buffer);
  message.set([VERSION, kind, detail]);
  for (const [index, word] of words.entries()) view.setUint32(4 + 4 * index, word, true);
  view.setBigUint64(16, BigInt(Math.ceil(micros)), true);
  message.set(body, HEAD_BYTES);
  return message;
}

/** Undefined for what this version does not know. */
export function parseReport(message: Uint8Array): Report | undefined {
  if (message.length < HEAD_BYTES || message[0] !== VERSION) return undefined;
  const view = new DataView(message.buffer, message.byteOffset, message.length);
  const detail = view.getUint8(2);
  const first = view.getUint32(4, true);
  const second = view.getUint32(8, true);
  const third = view.getUint32(12, true);
  const micros = Number(view.getBigUint64(16, true));
  const body = message.subarray(HEAD_BYTES);
  switch (message[1]) {
    case fromNode.identity: {
      const identity = hex(body.subarray(0, IDENTITY_BYTES));
      return { type: "identity", micros, id: first, epoch: second, messageLimit: third, identity };
    }
    case fromNode.result: {
      const elapsed = second + third * 2 ** 32;
      return { type: "result", micros, id: first, status: detail, elapsed, payload: body };
    }
    case fromNode.log:
      return { type: "log", micros, instance: first, text: new TextDecoder().decode(body) };
    case fromNode.call:
      return {
        type: "call",
        micros,
        kind: detail,
        client: first,
        server: second,
        procedure: third,
      };
    case fromNode.crashed:
      return {
        type: "crashed",
        micros,
        fault: detail,
        group: first,
        instance: second,
        willReboot: third !== 0,
      };
    default:
      return undefined;
  }
}

function hex(bytes: Uint8Array): string {
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
}
