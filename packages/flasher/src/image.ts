// What a flasher needs to know of a board's image. docs/internals/formats.md has the format.

import type { Board } from "./board.ts";
import { hex, wordAt } from "./bytes.ts";
import { FlashError } from "./flash-error.ts";

const MAGIC = 0x4942_4d41; // "AMBI"
/** A boot loader's header goes on with the addresses of its two slots. */
const formats = { image: 1, loader: 2 };
const IDENTITY_BYTES = 32;
export const HEADER = { offset: 0x200, length: 28 };
/** Of the words that every header has. */
export const HEADER_END = HEADER.offset + 20;
/** The format, the node's id and the identity. */
export const TABLE_HEAD_BYTES = 8 + IDENTITY_BYTES;
export const ANNOUNCEMENT_BYTES = 4 + IDENTITY_BYTES;

export interface Header {
  table: number;
  size: number;
  announcement: number;
  /** A boot loader's. The rest is then of the image that it was flashed with. */
  slots?: number[];
}

export interface NodeImage {
  nodeId: number;
  /** In hexadecimal. */
  identity: string;
}

/** Undefined unless it is a header, and all that it points to is where it can be. */
export function parseHeader(
  bytes: Uint8Array,
  memory: Board["memory"],
  start = memory.flashStart,
): Header | undefined {
  const slots = wordAt(bytes, 4) === formats.loader && [wordAt(bytes, 20), wordAt(bytes, 24)];
  const header = {
    table: wordAt(bytes, 8),
    size: wordAt(bytes, 12),
    announcement: wordAt(bytes, 16),
    ...(slots && { slots }),
  };
  const valid =
    wordAt(bytes, 0) === MAGIC &&
    (slots
      ? slots.every((slot) =>
          isWithin(slot, HEADER.offset + HEADER.length, memory.flashStart, memory.flashSize),
        )
      : wordAt(bytes, 4) === formats.image) &&
    start + header.size <= memory.flashStart + memory.flashSize &&
    isWithin(header.table, TABLE_HEAD_BYTES, start, header.size) &&
    isWithin(header.announcement, ANNOUNCEMENT_BYTES, memory.ramStart, memory.ramSize);
  return valid ? header : undefined;
}

export function parseTableHead(bytes: Uint8Array): NodeImage {
  return { nodeId: wordAt(bytes, 4), identity: identityAt(bytes, 8) };
}

/** The identity, or undefined if nothing has been announced. */
export function parseAnnouncement(bytes: Uint8Array): string | undefined {
  return wordAt(bytes, 0) === MAGIC ? identityAt(bytes, 4) : undefined;
}

/** Refuses what is not a whole image for this board's memory. */
export function checkImage(image: Uint8Array, { title, memory }: Board): Header & NodeImage {
  const refusal = (problem: string) =>
    new FlashError("bad-image", problem, `Build it again for the ${title}.`);
  const { flashStart, flashSize, ramStart, ramSize, storage } = memory;
  const room = storage === undefined ? flashSize : storage.start - flashStart;
  if (image.length > room) {
    throw refusal(`The image has ${image.length} bytes, but flash has room for ${room}.`);
  }
  const header =
    image.length >= HEADER.offset + HEADER.length
      ? parseHeader(image.subarray(HEADER.offset), memory)
      : undefined;
  if (header === undefined) throw refusal("The image has no header that fits this board.");
  if (header.size !== image.length) {
    throw refusal(`The image has ${image.length} bytes, but its header says ${header.size}.`);
  }
  const [stackTop, thumbEntry] = [wordAt(image, 0), wordAt(image, 4)];
  const entry = thumbEntry - 1;
  const startsHere = entry % 2 === 0 && entry >= flashStart && entry < flashStart + image.length;
  if (!startsHere || !isWithin(stackTop - 4, 4, ramStart, ramSize)) {
    throw refusal("The image starts outside this board's memory.");
  }
  return { ...header, ...parseTableHead(image.subarray(header.table - flashStart)) };
}

function isWithin(address: number, length: number, start: number, size: number): boolean {
  return address % 4 === 0 && address >= start && address + length <= start + size;
}

function identityAt(bytes: Uint8Array, offset: number): string {
  const identity = bytes.subarray(offset, offset + IDENTITY_BYTES);
  return Array.from(identity, (byte) => hex(byte, 2)).join("");
}
