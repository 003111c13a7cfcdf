// Reads as much of little-endian ELF, of either width, as our images need.

import { sum } from "@ambience/basics";
import { Malformed } from "./malformed.ts";

const LOADABLE = 1;
const WRITABLE = 2;
/** Between segments, which takes no room in the file. */
const LARGEST_GAP = 1 << 20;

/** What the linker made of one program. */
export interface Program {
  entry: number;
  /** What goes into flash, from the program's first address. */
  flash: Uint8Array;
  /** Its stack and static data. */
  ramBytes: number;
  /** The strictest alignment of any of its parts. */
  alignment: number;
}

function widthOf(elf: Buffer) {
  const is64 = elf[4] === 2;
  const wordAt = (at: number) => (is64 ? Number(elf.readBigUInt64LE(at)) : elf.readUInt32LE(at));
  return { is64, wordSize: is64 ? 8 : 4, wordAt };
}

export const entryOf = (elf: Buffer) => widthOf(elf).wordAt(24);

/** The loadable ones. */
export function segmentsOf(elf: Buffer) {
  const { is64, wordSize, wordAt } = widthOf(elf);
  return Array.from({ length: elf.readUInt16LE(is64 ? 56 : 44) }, (_, index) => {
    const start = wordAt(is64 ? 32 : 28) + index * (is64 ? 56 : 32);
    const field = (number: number) => wordAt(start + number * wordSize);
    return {
      type: elf.readUInt32LE(start),
      flags: elf.readUInt32LE(start + (is64 ? 4 : 24)),
      bytes: elf.subarray(field(1), field(1) + field(4)),
      runsAt: field(2),
      storedAt: field(3),
      size: field(5),
      alignment: field(is64 ? 6 : 7),
    };
  }).filter(({ type }) => type === LOADABLE);
}

type Segment = ReturnType<typeof segmentsOf>[number];

/** By name. */
export function sectionsOf(elf: Buffer): Map<string, Uint8Array> {
  const { is64, wordSize, wordAt } = widthOf(elf);
  const tableAt = wordAt(is64 ? 40 : 32);
  const half = (index: number) => elf.readUInt16LE((is64 ? 58 : 46) + 2 * index);
  const [headerSize, count, namesIndex] = [half(0), half(1), half(2)];
  const headers = Array.from({ length: count }, (_, index) => {
    const at = tableAt + index * headerSize;
    const start = wordAt(at + 8 + 2 * wordSize);
    return { nameAt: elf.readUInt32LE(at), start, end: start + wordAt(at + 8 + 3 * wordSize) };
  });
  const namesAt = headers[namesIndex]?.start ?? 0;
  const nameAt = (at: number) => elf.toString("latin1", at, elf.indexOf(0, at));
  return new Map(
    headers.map((each) => [nameAt(namesAt + each.nameAt), elf.subarray(each.start, each.end)]),
  );
}

/** An ordinary executable's static data. */
export function writableBytes(elf: Buffer): number {
  return sum(segmentsOf(elf).map(({ flags, size }) => (flags & WRITABLE ? size : 0)));
}

/** What some of the file's segments store, as it lies in memory from `start` up. */
export function laidOut(elf: Buffer, segments: Segment[], start: number): Uint8Array {
  const stored = segments.filter(({ bytes }) => bytes.length > 0);
  const end = Math.max(start, ...stored.map(({ storedAt, bytes }) => storedAt + bytes.length));
  if (end - start > elf.length + LARGEST_GAP || stored.some(({ storedAt }) => storedAt < start)) {
    throw new Malformed("its parts lie too far apart");
  }
  const laid = new Uint8Array(end - start);
  for (const { storedAt, bytes } of stored) laid.set(bytes, storedAt - start);
  return laid;
}

/** Its RAM starts with its stack, which is its second segment. */
export function readProgram(elf: Buffer, flashStart: number): Program {
  const segments = segmentsOf(elf);
  const ramStart = segments[1]?.runsAt ?? 0;
  const inRam = segments.filter(({ runsAt }) => runsAt >= ramStart);
  return {
    entry: entryOf(elf),
    flash: laidOut(elf, segments, flashStart),
    ramBytes: Math.max(...inRam.map(({ runsAt, size }) => runsAt + size)) - ramStart,
    alignment: Math.max(...segments.map(({ alignment }) => alignment)),
  };
}
