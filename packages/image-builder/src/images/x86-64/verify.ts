// Checks an x86-64 image against its own identity, before a running node is stopped for it.

import { TAG_BYTES } from "@ambience/caplets";
import type { PlannedNode } from "@ambience/manifest-model";
import { sha256 } from "../../cache.ts";
import { systemOf } from "../../compile/kernel-parts.ts";
import { PAGE, roundUp } from "../../formats/bytes.ts";
import { entryOf, segmentsOf } from "../../formats/elf.ts";
import { writePvhElf } from "../../formats/pvh-elf.ts";
import { HEAD_BYTES, IDENTITY_BYTES, IDENTITY_OFFSET } from "../table.ts";
import { FORMAT, MAGIC, MARK_BYTES } from "./layout.ts";
import { GROUP_ROW_BYTES } from "./vm-image.ts";

/** In the table. */
const [NODE_OFFSET, GROUP_COUNT_OFFSET] = [4, 68];

/** What an identity is the hash of. `table` runs on to the end of the image. */
interface Hashed {
  code: Buffer[];
  table: Buffer;
}

class Unfit extends Error {}

/** Gives the identity of a `linux` or `x86-64-vm` node's image, or throws what is wrong with it. */
export function verifyImage(node: PlannedNode, image: Uint8Array): string {
  const read = systemOf(node.platform.port) === "linux" ? readLinux : readVm;
  try {
    const { code, table } = read(Buffer.from(image.buffer, image.byteOffset, image.length));
    const identity = table.toString("hex", IDENTITY_OFFSET, IDENTITY_OFFSET + IDENTITY_BYTES);
    if (sha256(...code, unstamped(table)) !== identity) throw new Unfit("it is damaged");
    if (table.readUInt32LE(NODE_OFFSET) !== node.id) throw new Unfit("it is another node's");
    return identity;
  } catch (error) {
    if (!(error instanceof Unfit || error instanceof RangeError)) throw error;
    const reason = error instanceof Unfit ? error.message : notAnImage;
    throw new Error(`Node ${node.name} refuses the image: ${reason}.`);
  }
}

const notAnImage = "it is not for this platform, or is cut short";

function readLinux(image: Buffer): Hashed {
  const tableOffset = readMark(image.subarray(-MARK_BYTES), image.length);
  return { code: [image.subarray(0, tableOffset)], table: image.subarray(tableOffset) };
}

function readVm(image: Buffer): Hashed {
  const segments = segmentsOf(image).map((each) => ({ ...each, address: each.runsAt }));
  const [kernel, payload] = segments.map(({ bytes }) => bytes);
  if (!kernel || !payload) throw new Unfit(notAnImage);
  const tableOffset = readMark(payload, payload.length);
  // The identity leaves out the ELF's own headers, but these say most things twice.
  const elf = writePvhElf(entryOf(image), segments);
  if (!image.subarray(0, elf.length).equals(elf)) throw new Unfit("it is damaged");
  const table = payload.subarray(tableOffset);
  const rowsEnd = MARK_BYTES + table.readUInt32LE(GROUP_COUNT_OFFSET) * GROUP_ROW_BYTES;
  const programs = payload.subarray(roundUp(rowsEnd, PAGE), tableOffset);
  return { code: [kernel, payload.subarray(MARK_BYTES, rowsEnd), programs], table };
}

/** Gives the table's offset. */
function readMark(mark: Buffer, size: number): number {
  if (mark.toString("latin1", 0, 4) !== MAGIC) throw new Unfit(notAnImage);
  if (mark.readUInt32LE(4) > FORMAT) throw new Unfit("its format is from a later version");
  if (mark.readUInt32LE(12) !== size) throw new Unfit(notAnImage);
  return mark.readUInt32LE(8);
}

/** The keys are the last list, in the head and in the table. */
function unstamped(table: Buffer): Buffer {
  const end = table.readUInt32LE(HEAD_BYTES - 8) + table.readUInt32LE(HEAD_BYTES - 4) * TAG_BYTES;
  return Buffer.from(table.subarray(0, end)).fill(
    0,
    IDENTITY_OFFSET,
    IDENTITY_OFFSET + IDENTITY_BYTES,
  );
}
