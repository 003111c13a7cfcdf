// The part of a board's ELF that holds its image for each slot.
// docs/internals/formats.md has the format.

import { UpdateFormatError, wordAt } from "./package-format.ts";

const LINES_MAGIC = 0x4e4c_4541; // "AELN"
const LINES_TAIL_BYTES = 12;
const MAGIC = 0x4c53_4541; // "AESL"
const FORMAT = 1;
const IDENTITY_BYTES = 32;
const TAIL_BYTES = IDENTITY_BYTES + 20;

export interface SlotImages {
  node: number;
  identity: Uint8Array;
  /** Each ends with its table, where the revoked tokens begin. */
  images: Uint8Array[];
}

export function readSlotImages(elf: Uint8Array): SlotImages {
  const missing = new UpdateFormatError("damaged", "The image was not built with 'updates'.");
  if (elf.length < LINES_TAIL_BYTES || wordAt(elf, elf.length - 4) !== LINES_MAGIC) throw missing;
  const end = elf.length - LINES_TAIL_BYTES - wordAt(elf, elf.length - LINES_TAIL_BYTES);
  if (end < TAIL_BYTES || wordAt(elf, end - 4) !== MAGIC) throw missing;
  if (wordAt(elf, end - 8) !== FORMAT) {
    throw new UpdateFormatError("newer_format", "A later version of Ambience built the image.");
  }
  const tail = end - TAIL_BYTES;
  const second = tail - wordAt(elf, end - 12);
  const first = second - wordAt(elf, end - 16);
  if (first < 0) throw missing;
  return {
    node: wordAt(elf, end - 20),
    identity: elf.subarray(tail, tail + IDENTITY_BYTES),
    images: [elf.subarray(first, second), elf.subarray(second, tail)],
  };
}
