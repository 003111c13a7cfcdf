// The owner's side of kernel/node/owner/seal.hpp. docs/internals/protocols.md has the format.

import { chacha20poly1305 } from "@noble/ciphers/chacha.js";
import { hkdf } from "@noble/hashes/hkdf.js";
import { sha256 } from "@noble/hashes/sha2.js";
import { bytesToHex, concatBytes } from "@noble/hashes/utils.js";
import { MESSAGE_HEAD_BYTES, readLong, viewOf } from "./messages.ts";

const VERSION = 2;
const forms = { command: 1, report: 2, announcement: 3 } as const;
const ENVELOPE_BYTES = 16;
const NONCE_AT = 4;
const TAG_AT = ENVELOPE_BYTES + MESSAGE_HEAD_BYTES;
const BODY_AT = TAG_AT + 16;
/** In an announcement's body, after the node's identity and id. */
const announced = { unheard: 36, salt: 40, lastCommand: 56, end: 64 } as const;

export interface SealOptions {
  /** The tag of the owner's token for that node. */
  ownerKey(node: string): Uint8Array | undefined;
  /** Never 0. Owners that share a channel differ in it. */
  sender: number;
  /** A node takes only counters that grow, so owners that share a channel count by one clock. */
  leastCounter?: () => number;
}

export interface Opened {
  message: Uint8Array;
  /** False only for an announcement, from a node that has other keys. */
  isGenuine: boolean;
}

interface Boot {
  salt: string;
  key: Uint8Array;
  lastReport: number;
}

/** Encrypts commands to nodes and decrypts their reports, under the key of each node's boot. */
export class OwnerSeals {
  readonly #options: SealOptions;
  readonly #boots = new Map<string, Boot>();
  #counter = 0;

  constructor(options: SealOptions) {
    this.#options = options;
  }

  /** Until the node's boot is known, it gives a packet that asks for that instead. */
  seal(node: string, message: Uint8Array): Uint8Array {
    const { sender, leastCounter } = this.#options;
    const key = this.#boots.get(node)?.key;
    if (!key) return identifyPacket(sender);
    this.#counter = Math.max(this.#counter + 1, leastCounter?.() ?? 0);
    const envelope = envelopeOf(sender, this.#counter);
    const sealed = chacha20poly1305(key, envelope.subarray(NONCE_AT), envelope).encrypt(message);
    const [head, body] = split(sealed.subarray(0, message.length), MESSAGE_HEAD_BYTES);
    return concatBytes(envelope, head, sealed.subarray(message.length), body);
  }

  /** Undefined for a packet that is forged, repeated, or of a boot that has not been announced. */
  open(node: string, packet: Uint8Array): Opened | undefined {
    const announcement = readAnnouncement(packet);
    const boot = announcement ? this.#announcedBoot(node, packet) : this.#boots.get(node);
    if (announcement && !boot) return { message: announcement.message, isGenuine: false };
    const message = announcement?.message ?? this.peek(node, packet);
    if (!boot || !message || readLong(viewOf(packet), 8) <= boot.lastReport) return undefined;
    boot.lastReport = readLong(viewOf(packet), 8);
    return { message, isGenuine: true };
  }

  /** Decrypts a report, whether or not it is new. */
  peek(node: string, packet: Uint8Array): Uint8Array | undefined {
    const key = this.#boots.get(node)?.key;
    if (!key || !hasForm(packet, forms.report)) return undefined;
    const { envelope, message, tag } = partsOf(packet);
    return decrypt(key, envelope, envelope, concatBytes(message, tag));
  }

  /** Undefined if the announcement is not under our key. */
  #announcedBoot(node: string, packet: Uint8Array): Boot | undefined {
    const ownerKey = this.#options.ownerKey(node);
    if (!ownerKey) return undefined;
    const body = packet.subarray(BODY_AT);
    const saltBytes = body.subarray(announced.salt, announced.lastCommand);
    const salt = bytesToHex(saltBytes);
    const known = this.#boots.get(node);
    const boot =
      known?.salt === salt
        ? known
        : { salt, key: hkdf(sha256, ownerKey, saltBytes, undefined, 32), lastReport: 0 };
    const { envelope, message, tag } = partsOf(packet);
    if (!decrypt(boot.key, envelope, concatBytes(envelope, message), tag)) return undefined;
    this.#boots.set(node, boot);
    this.#counter = Math.max(this.#counter, readLong(viewOf(body), announced.lastCommand));
    return boot;
  }
}

/** No node can open it, so each answers with an announcement that names `sender` as unheard. */
export function identifyPacket(sender: number): Uint8Array {
  return concatBytes(envelopeOf(sender, 0), new Uint8Array(BODY_AT - ENVELOPE_BYTES));
}

/** Anyone can read one, but only the owner can tell whether it is true. */
export function readAnnouncement(packet: Uint8Array) {
  if (!hasForm(packet, forms.announcement) || packet.length < BODY_AT + announced.end) {
    return undefined;
  }
  const unheard = viewOf(packet).getUint32(BODY_AT + announced.unheard, true);
  return { message: partsOf(packet).message, unheard };
}

function hasForm(packet: Uint8Array, form: number): boolean {
  return packet.length >= BODY_AT && packet[0] === VERSION && packet[1] === form;
}

function envelopeOf(sender: number, counter: number): Uint8Array {
  const envelope = new Uint8Array(ENVELOPE_BYTES);
  envelope.set([VERSION, forms.command]);
  viewOf(envelope).setUint32(NONCE_AT, sender, true);
  viewOf(envelope).setBigUint64(8, BigInt(counter), true);
  return envelope;
}

function partsOf(packet: Uint8Array) {
  return {
    envelope: packet.subarray(0, ENVELOPE_BYTES),
    message: concatBytes(packet.subarray(ENVELOPE_BYTES, TAG_AT), packet.subarray(BODY_AT)),
    tag: packet.subarray(TAG_AT, BODY_AT),
  };
}

const split = (bytes: Uint8Array, at: number) =>
  [bytes.subarray(0, at), bytes.subarray(at)] as const;

function decrypt(key: Uint8Array, envelope: Uint8Array, clear: Uint8Array, sealed: Uint8Array) {
  try {
    return chacha20poly1305(key, envelope.subarray(NONCE_AT), clear).decrypt(sealed);
  } catch {
    return undefined;
  }
}
