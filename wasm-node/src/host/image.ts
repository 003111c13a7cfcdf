// A wasm image is the kernel's module, followed by custom sections that hold the node's table and
// one module for each group. docs/internals/formats.md has the format.

import { idOf } from "@ambience/manifest-model";
import { sha256 } from "@noble/hashes/sha2.js";
import { bytesToHex } from "@noble/hashes/utils.js";
import { summaryOf } from "../replacement.ts";
import { Cursor, sectionsOf } from "./sections.ts";
import { compileSwappable, type SwappableModule } from "./swappable.ts";

const FORMATS = [1, 2];
const CUSTOM_SECTION = 0;
/** In a table's head. */
const [NODE_AT, IDENTITY_AT, IDENTITY_END, GROUP_COUNT_AT] = [4, 8, 40, 68];

export interface WasmImage {
  kernel: SwappableModule;
  table: Uint8Array;
  groups: SwappableModule[];
  /** The same as they are in the image, to tell which another image has too. */
  groupBytes: Uint8Array[];
  /** How many revoked tokens it has room for, and the ids of those that it starts with. */
  revoked: { slots: number; ids: Uint8Array };
}

export async function loadImage(bytes: Uint8Array): Promise<WasmImage> {
  const sections = [...customSections(bytes)];
  const named = (name: string) => sections.filter((s) => s.name === name).map((s) => s.content);
  const [format] = named("ambience.format");
  const [table] = named("ambience.table");
  if (!format || !table) throw new Error("This file is not an Ambience image.");
  if (!FORMATS.some((known) => known === format[0])) {
    const known = FORMATS.join(" and ");
    throw new Error(`This image has format ${format[0]}, and this version runs formats ${known}.`);
  }
  const [list] = named("ambience.revoked");
  if (!list) throw new Error("This image is from an earlier Ambience. Build it again.");
  const slots = new DataView(list.buffer, list.byteOffset).getUint32(0, true);
  const kernelEnd = sections.find(({ name }) => name === "ambience.format")?.start;
  const [kernel, groups] = await Promise.all([
    compileSwappable(bytes.subarray(0, kernelEnd)),
    Promise.all(named("ambience.group").map(compileSwappable)),
  ]);
  const groupBytes = named("ambience.group");
  return { kernel, table, groups, groupBytes, revoked: { slots, ids: list.subarray(8) } };
}

/** For a node that is running, and must go on if the image is damaged or is another node's. */
export async function loadReplacement(bytes: Uint8Array, node: string): Promise<WasmImage> {
  const { identity } = summaryOf(bytes);
  const image = await loadImage(bytes).catch((error: Error) => {
    throw new Error(`The image for ${node} cannot be loaded: ${error.message}`);
  });
  const [format] = [...customSections(bytes)].filter(({ name }) => name === "ambience.format");
  const table = Uint8Array.from(image.table).fill(0, IDENTITY_AT, IDENTITY_END);
  const hash = sha256.create().update(bytes.subarray(0, format?.start));
  for (const part of [...image.groupBytes, table]) hash.update(part);
  const stamped = bytesToHex(image.table.subarray(IDENTITY_AT, IDENTITY_END));
  if (bytesToHex(hash.digest()) !== identity || stamped !== identity) {
    throw new Error(`The image for ${node} is damaged: it does not match its identity.`);
  }
  const wordAt = (offset: number) => new DataView(table.buffer).getUint32(offset, true);
  if (table.length < GROUP_COUNT_AT + 4 || wordAt(GROUP_COUNT_AT) !== image.groups.length) {
    throw new Error(`The image for ${node} is damaged: its table is not that of its groups.`);
  }
  if (wordAt(NODE_AT) !== idOf(node)) {
    throw new Error(`The image for ${node} was built for another node.`);
  }
  return image;
}

function* customSections(bytes: Uint8Array) {
  for (const { id, start, content } of sectionsOf(bytes)) {
    if (id !== CUSTOM_SECTION) continue;
    const cursor = new Cursor(content);
    yield { start, name: new TextDecoder().decode(cursor.sized()), content: cursor.rest };
  }
}
