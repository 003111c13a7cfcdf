import { chacha20poly1305 } from "@noble/ciphers/chacha.js";
import { hkdf } from "@noble/hashes/hkdf.js";
import { sha256 } from "@noble/hashes/sha2.js";

export const ownerKey = () => new Uint8Array(32).fill(1);

const saltOf = (epoch: number) => Buffer.alloc(16, epoch);
const keyOf = (epoch: number) => hkdf(sha256, ownerKey(), saltOf(epoch), undefined, 32);
let counter = 0n;

/** As docs/internals/protocols.md lays it out. Each byte of the image's identity is `fill`. */
export function announcement({
  greeting = 0,
  epoch = 1,
  nodeId = 0,
  unheard = 0,
  fill = 0,
}): Uint8Array {
  const head = Buffer.alloc(40);
  head.set([2, 3]);
  head.writeBigUInt64LE(++counter, 8);
  head[16] = 1;
  head.writeUInt32LE(greeting, 20);
  head.writeUInt32LE(epoch, 24);
  head.writeUInt32LE(1000, 28);
  const body = Buffer.alloc(64).fill(fill, 0, 32);
  body.writeUInt32LE(nodeId, 32);
  body.writeUInt32LE(unheard, 36);
  body.set(saltOf(epoch), 40);
  const cipher = chacha20poly1305(keyOf(epoch), head.subarray(4, 16), Buffer.concat([head, body]));
  return Buffer.concat([head, cipher.encrypt(new Uint8Array()), body]);
}

/** Of a command without a body, to the first boot. */
export function idIn(command: Uint8Array): number {
  const cipher = chacha20poly1305(keyOf(1), command.subarray(4, 16), command.subarray(0, 16));
  return Buffer.from(cipher.decrypt(command.subarray(16))).readUInt32LE(4);
}
