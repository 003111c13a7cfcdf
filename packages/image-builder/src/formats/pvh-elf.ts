// An ELF file that a hypervisor boots directly, by Xen's PVH protocol.

import { halves, PAGE, quads, toWholePages, words } from "./bytes.ts";

const HEADER_BYTES = 64;
const SEGMENT_BYTES = 56;
const [LOADABLE, NOTE] = [1, 4];
const XEN_ELFNOTE_PHYS32_ENTRY = 18;

interface Segment {
  address: number;
  bytes: Uint8Array;
  /** With the zeros that follow the bytes, where GRUB would otherwise put its own information. */
  size?: number;
}

/** `entry` is 32-bit code. Each segment starts on a page, and the kernel sets its rights. */
export function writePvhElf(entry: number, segments: Segment[]): Uint8Array {
  const note = Buffer.concat([
    words(4, 8, XEN_ELFNOTE_PHYS32_ENTRY),
    Buffer.from("Xen\0"),
    quads(entry),
  ]);
  const count = segments.length + 1;
  const noteAt = HEADER_BYTES + count * SEGMENT_BYTES;
  const contents = segments.map(({ bytes }) => toWholePages(bytes));
  const offsetOf = (index: number) =>
    contents.slice(0, index).reduce((offset, { length }) => offset + length, PAGE);
  const [executable, amd64, readable, anyRights] = [2, 62, 4, 7];
  const head = Buffer.concat([
    Buffer.from("\x7fELF\x02\x01\x01".padEnd(16, "\0"), "latin1"),
    halves(executable, amd64),
    words(1),
    quads(entry, HEADER_BYTES, 0),
    words(0),
    halves(HEADER_BYTES, SEGMENT_BYTES, count, 0, 0, 0),
    ...segments.flatMap(({ address, bytes: { length }, size = length }, index) => [
      words(LOADABLE, anyRights),
      quads(offsetOf(index), address, address, length, size, PAGE),
    ]),
    words(NOTE, readable),
    quads(noteAt, 0, 0, note.length, note.length, 4),
    note,
  ]);
  return Buffer.concat([toWholePages(head), ...contents]);
}
