// A token's frames, each of whose tags keys the next. docs/internals/protocols.md has the format.

import { hmac } from "@noble/hashes/hmac.js";
import { sha256 } from "@noble/hashes/sha2.js";

export const TAG_BYTES = 32;

/** `frame_kind` in kernel/access/access.hpp. Nothing derives from the last five. */
export const frameKinds = {
  grant: 1,
  identity: 2,
  request: 3,
  binding: 4,
  exchange: 5,
  owner: 6,
  update: 7,
} as const;

export function nextTag(tag: Uint8Array, frame: Uint8Array): Uint8Array {
  return hmac(sha256, tag, frame);
}
