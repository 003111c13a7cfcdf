// What the images of Linux and the VM have in common. docs/internals/formats.md has the formats.

import { sum } from "@ambience/basics";
import { words } from "../../formats/bytes.ts";

/** On top of every stack, as frames are larger with 64-bit pointers. */
export const STACK_MARGIN = 32 * 1024;

export const MAGIC = "AMBI";
export const FORMAT = 1;
export const MARK_BYTES = 16;

/** It ends a Linux image, and begins a VM's second segment. Its numbers are of that image or segment. */
export function mark(tableOffset: number, size: number): Uint8Array {
  return Buffer.concat([Buffer.from(MAGIC), words(FORMAT, tableOffset, size)]);
}

export const lengthOf = (parts: Uint8Array[]) => sum(parts.map(({ length }) => length));
