// The ELF file of a board's image, for debuggers and emulators.

import { halves, words } from "./bytes.ts";

const HEADER_BYTES = 52;
const SEGMENT_BYTES = 32;
const SECTION_BYTES = 40;
const LOADABLE = 1;

/** An Arm executable whose one segment, and one section, is the whole image. */
export function writeArmElf(address: number, image: Uint8Array, entry: number): Uint8Array {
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
