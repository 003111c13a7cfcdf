import { Memory } from "./memory.ts";

const SLAB_BYTES = 16 * 1024;

/** A buffer of its own would cost a packet more than its encryption does. */
const slab = new Memory();
let used = 0;

/** Copies a head and a body out as one packet, whose buffer holds other packets too. */
export function sharedPacket(
  from: Memory,
  head: number,
  headSize: number,
  body: number,
  bodySize: number,
): Uint8Array {
  const size = headSize + bodySize;
  const wholeWords = 4 * Math.ceil(size / 4);
  if (used + wholeWords > slab.bytes.length) {
    slab.moveTo(new ArrayBuffer(Math.max(wholeWords, SLAB_BYTES)));
    used = 0;
  }
  const start = used;
  used += wholeWords;
  from.copyTo(slab, head, start, headSize);
  from.copyTo(slab, body, start + headSize, bodySize);
  return slab.bytes.subarray(start, start + size);
}
