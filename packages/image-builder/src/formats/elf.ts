// As much of little-endian ELF as our images need.

import { Malformed } from "./malformed.ts";

const HEADER_BYTES = 52;
const SEGMENT_BYTES = 32;
const SECTION_BYTES = 40;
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

/** The loadable segments, of a 32-bit or a 64-bit file. */
export function segmentsOf(elf: Buffer) {
  const is64 = elf[4] === 2;
  const size = is64 ? 8 : 4;
  const address = (at: number) => (is64 ? Number(elf.readBigUInt64LE(at)) : elf.readUInt32LE(at));
  return Array.from({ length: elf.readUInt16LE(is64 ? 56 : 44) }, (_, index) => {
    const start = address(is64 ? 32 : 28) + index * (is64 ? 56 : SEGMENT_BYTES);
    const field = (number: number) => address(start + number * size);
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

/** An ordinary executable's static data. */
export function writableBytes(elf: Buffer): number {
  return segmentsOf(elf).reduce(
    (total, { flags, size }) => total + (flags & WRITABLE ? size : 0),
    0,
  );
}

/** Its RAM starts with its stack, which is its second segment. */
export function readProgram(elf: Buffer, flashStart: number): Program {
  const segments = segmentsOf(elf);
  const ramStart = segments[1]?.runsAt ?? 0;
  const stored = segments.filter(({ bytes }) => bytes.length > 0);
  const flashEnd = Math.max(...stored.map(({ storedAt, bytes }) => storedAt + bytes.length));
  if (!(flashEnd >= flashStart && flashEnd - flashStart <= elf.length + LARGEST_GAP)) {
    throw new Malformed("its parts lie too far apart");
  }
  const flash = new Uint8Array(flashEnd - flashStart);
  for (const { storedAt, bytes } of stored) flash.set(bytes, storedAt - flashStart);
  const inRam = segments.filter(({ runsAt }) => runsAt >= ramStart);
  return {
    entry: elf.readUInt32LE(24),
    flash,
    ramBytes: Math.max(...inRam.map(({ runsAt, size }) => runsAt + size)) - ramStart,
    alignment: Math.max(...segments.map(({ alignment }) => alignment)),
  };
}

/** An Arm executable whose one segment, and one section, is the whole image. */
export function writeElf(address: number, image: Uint8Array, entry: number): Uint8Array {
  const names = Buffer.from("\0.text\0.shstrtab\0");
  const sectionsAt = HEADER_BYTES + SEGMENT_BYTES;
  const namesAt = sectionsAt + 3 * SECTION_BYTES;
  const imageAt = 256;
  const [executable, arm, hardFloatEabi5] = [2, 40, 0x0500_0400];
  const [readAndExecute, allocatedCode, programBits, stringTable] = [5, 6, 1, 3];
  const head = Buffer.concat([
    Buffer.from("\x7fELF\x01\x01\x01".padEnd(16, "\0"), "latin1"),
    halves(executable, arm),
    words(1, entry, HEADER_BYTES, sectionsAt, hardFloatEabi5),
    halves(HEADER_BYTES, SEGMENT_BYTES, 1, SECTION_BYTES, 3, 2),
    words(LOADABLE, imageAt, address, address, image.length, image.length, readAndExecute, 4),
    new Uint8Array(SECTION_BYTES),
    words(names.indexOf(".text"), programBits, allocatedCode, address, imageAt, image.length),
    words(0, 0, 4, 0),
    words(names.indexOf(".shstrtab"), stringTable, 0, 0, namesAt, names.length, 0, 0, 1, 0),
    names,
  ]);
  return Buffer.concat([head, new Uint8Array(imageAt - head.length), image]);
}

// Every host that the toolchain runs on is little-endian too.
export const words = (...values: number[]) => new Uint8Array(Uint32Array.from(values).buffer);
export const halves = (...values: number[]) => new Uint8Array(Uint16Array.from(values).buffer);
