// An update package, as kernel/update/package.hpp reads it.
// docs/internals/formats.md has the format.

import { sha256 } from "@noble/hashes/sha2.js";
import { bytesToHex, concatBytes } from "@noble/hashes/utils.js";

const MAGIC = 0x5055_4d41; // "AMUP"
const FORMAT = 1;
const at = { sequence: 16, trial: 20, sizes: 28, identity: 36, hashes: 68, checksum: 164 };
const CHECKSUM_BYTES = 4;
export const HEADER_BYTES = at.checksum + CHECKSUM_BYTES;
export const PIECE_BYTES = 1024;
const PIECE_TAG_BYTES = 16;

/** The file is not what it should be, or is of a later version. */
export class UpdateFormatError extends Error {
  override readonly name = "UpdateFormatError";
  readonly code: "damaged" | "newer_format";

  constructor(code: UpdateFormatError["code"], message: string) {
    super(message);
    this.code = code;
  }
}

/** What the header's tag covers. */
export interface Terms {
  node: number;
  platform: number;
  sequence: number;
  trialMillis: number;
  settleMillis: number;
  identity: Uint8Array;
  /** As linked for each slot. */
  images: Uint8Array[];
}

export interface UpdateDescription {
  identity: string;
  sequence: number;
  trialMicros: number;
  /** Of the image for each slot. */
  sizes: number[];
}

// Every host is little-endian.
export const words = (...values: number[]) => new Uint8Array(Uint32Array.from(values).buffer);

export const wordAt = (bytes: Uint8Array, offset: number) =>
  new DataView(bytes.buffer, bytes.byteOffset, bytes.length).getUint32(offset, true);

export function encodeTerms({ images, identity, ...terms }: Terms): Uint8Array {
  return concatBytes(
    words(MAGIC, FORMAT, terms.node, terms.platform, terms.sequence),
    words(terms.trialMillis, terms.settleMillis, ...images.map(({ length }) => length)),
    identity,
    ...images.map((image) => sha256(image)),
  );
}

/** The checksum is what tells a damaged header from another project's. */
export function encodeHeader(terms: Uint8Array, tag: Uint8Array): Uint8Array {
  const covered = concatBytes(terms, tag);
  return concatBytes(covered, checksumOf(covered));
}

const checksumOf = (covered: Uint8Array) => sha256(covered).subarray(0, CHECKSUM_BYTES);
const sealedSize = (size: number) => size + PIECE_TAG_BYTES * Math.ceil(size / PIECE_BYTES);

/** What a package says of itself. Only its board can tell whether that is true. */
export function describeUpdate(sealed: Uint8Array): UpdateDescription {
  const damaged = (problem: string) => new UpdateFormatError("damaged", `The package ${problem}.`);
  if (sealed.length < HEADER_BYTES || wordAt(sealed, 0) !== MAGIC) throw damaged("has no header");
  const format = wordAt(sealed, 4);
  if (format > FORMAT) {
    const message = `The package is of format ${format}, and this version of Ambience reads ${FORMAT}.`;
    throw new UpdateFormatError("newer_format", message);
  }
  if (wordAt(sealed, at.checksum) !== wordAt(checksumOf(sealed.subarray(0, at.checksum)), 0)) {
    throw damaged("has a damaged header");
  }
  const sizes = [wordAt(sealed, at.sizes), wordAt(sealed, at.sizes + 4)];
  const length = sizes.reduce((total, size) => total + sealedSize(size), HEADER_BYTES);
  if (sealed.length !== length) throw damaged(`has ${sealed.length} bytes, not ${length}`);
  return {
    identity: bytesToHex(sealed.subarray(at.identity, at.hashes)),
    sequence: wordAt(sealed, at.sequence),
    trialMicros: 1000 * wordAt(sealed, at.trial),
    sizes,
  };
}

/** The sealed piece that holds one slot's image from `offset` on. */
export function pieceOf(sealed: Uint8Array, sizes: number[], slot: number, offset: number) {
  const [first = 0] = sizes;
  const start = HEADER_BYTES + (slot === 0 ? 0 : sealedSize(first)) + sealedSize(offset);
  const size = Math.min(PIECE_BYTES, (sizes[slot] ?? 0) - offset);
  return sealed.subarray(start, start + sealedSize(size));
}
