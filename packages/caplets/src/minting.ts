import { randomBytes } from "@noble/hashes/utils.js";
import { nextTag } from "./chain.ts";
import { decodeFrame, encodeHeadedFrame, type Heading } from "./frame.ts";
import type { Keyring } from "./keyring.ts";
import type { Limits } from "./limits.ts";
import { type Chain, type Token, tokenOf } from "./token.ts";
import { TokenError } from "./token-error.ts";

const SERIAL_BYTES = 8;

/** So that two tokens with the same limits differ, and one can be revoked without the other. */
const newSerial = () => randomBytes(SERIAL_BYTES);

export function mint(
  keyring: Keyring,
  instance: string,
  limits: Limits = {},
  serial: Uint8Array = newSerial(),
): Token {
  return extend(rootOf(keyring, instance), { instance, serial }, limits);
}

/** It allows nothing itself: it goes with a token whose `holder` is `name`. */
export function mintIdentity(
  keyring: Keyring,
  instance: string,
  name: string,
  limits: Limits = {},
  serial: Uint8Array = newSerial(),
): Token {
  return extend(rootOf(keyring, instance), { instance, identity: name, serial }, limits);
}

/** It takes no key. */
export function narrow(token: Token, limits: Limits, serial: Uint8Array = newSerial()): Token {
  for (const frame of token.frames) {
    const { allow } = decodeFrame(frame).limits;
    const added = allow && limits.allow?.find((name) => !allow.includes(name));
    if (added !== undefined) {
      const allowed = allowedBy(token).map((name) => `\`${name}\``);
      throw new TokenError(
        `the token does not allow \`${added}\`, and narrowing cannot add to it`,
        `it allows ${allowed.join(", ") || "nothing"}`,
      );
    }
  }
  return extend(token, { serial }, limits);
}

function allowedBy({ frames }: Token): string[] {
  const lists = frames.map((frame) => decodeFrame(frame).limits.allow);
  return lists.filter((list) => list !== undefined).at(-1) ?? [];
}

/** Whether it derives from this project's key. It may still have expired, or been revoked. */
export function isGenuine(keyring: Keyring, { instance, frames, tag }: Token): boolean {
  const expected = frames.reduce(nextTag, keyring.instanceRoot(instance));
  const difference = expected.reduce((bits, byte, at) => bits | (byte ^ (tag[at] ?? 0)), 0);
  return difference === 0 && tag.length === expected.length;
}

function rootOf(keyring: Keyring, instance: string): Chain {
  return { frames: [], tag: keyring.instanceRoot(instance) };
}

function extend({ frames, tag }: Chain, heading: Heading, limits: Limits): Token {
  const frame = encodeHeadedFrame(heading, limits);
  return tokenOf({ frames: [...frames, frame], tag: nextTag(tag, frame) });
}
