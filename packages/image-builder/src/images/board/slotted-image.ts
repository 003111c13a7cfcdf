// A board that has `updates`: its boot loader, its first boot record, and the node linked for each
// slot. docs/internals/formats.md has the layout, the record and the files.

import { REVOCATION_BYTES } from "@ambience/caplets";
import {
  type BoardPort,
  type MemoryMap,
  revokedOn,
  type SlotLayout,
  slotLayoutOf,
} from "@ambience/manifest-model";
import { all } from "../../build-failure.ts";
import { sha256 } from "../../cache.ts";
import { loaderObjects } from "../../compile/updates.ts";
import { words } from "../../formats/bytes.ts";
import { joinLines, lineTrailer } from "../line-tables.ts";
import { REVOCATION_ROOM, roomForImage } from "../memory.ts";
import type { LinkedImage, NodeBuild } from "../node-parts.ts";
import { IDENTITY_OFFSET } from "../table.ts";
import { boardFiles, HEADER_OFFSET, type PlacedImage, placeImage } from "./image.ts";
import { linkKernel, linkPrivileged } from "./programs.ts";

const ERASED = 0xff;
const LOADER_HEADER_FORMAT = 2;
const SLOT_IMAGES_FORMAT = 1;
/** These four are `boot_record::entry`'s, in kernel/update/boot_record.hpp. */
const RECORD_FORMAT = 0x0152_4241;
const CONFIRMED = 4;
const ENTRY_BYTES = 128;
const CHECK_BYTES = 8;

const hashOf = (bytes: Uint8Array) => Buffer.from(sha256(bytes), "hex");

export async function buildSlottedImage(
  build: NodeBuild,
  chip: MemoryMap,
  port: BoardPort,
): Promise<LinkedImage> {
  const layout = slotLayoutOf(build.node.platform);
  // One after the other, so that a fault in a service is reported once.
  const first = await placeImage(build, chip, layout.slots[0]);
  const [second, loader, plainKernel] = await all([
    placeImage({ ...build, warn() {} }, chip, layout.slots[1]),
    linkLoader(build, chip, port, layout),
    linkKernel(withoutUpdater(build), chip),
  ]);
  // The two differ only in addresses, and are one image to whoever asks what the board runs.
  const { identity } = first;
  second.bin.set(Buffer.from(identity, "hex"), second.tableOffset + IDENTITY_OFFSET);

  const lines = first.lines.map(({ group, lines }, index) => ({
    group,
    lines: joinLines(lines, second.lines[index]?.lines ?? lines),
  }));
  const bin = firstContents(build, chip, layout, loader.flash, first);
  const trailers = [slotImages(build, [first, second]), lineTrailer(identity, lines)];
  const slot = roomForImage(build.node);
  const updates = {
    loader: loader.flash.length,
    record: layout.slots[0] - chip.flashStart - loader.flash.length,
    updater: first.kernelCode.length - plainKernel.flash.length,
    slot,
    secondSlot: chip.storage.start - layout.slots[0] - slot,
  };
  return {
    identity,
    ...first.sizes,
    updates,
    bytes: boardFiles(chip, bin, loader.entry, trailers),
  };
}

async function linkLoader(build: NodeBuild, chip: MemoryMap, port: BoardPort, layout: SlotLayout) {
  const { compiler, node } = build;
  const objects = await loaderObjects(compiler, node.platform, port);
  const program = { name: "the boot loader", location: node.location, objects };
  const loader = await linkPrivileged(build, program, chip);
  if (loader.flash.length > layout.loaderSize)
    throw new Error("The boot loader has outgrown its room.");
  return loader;
}

/** To measure what the updater adds. */
function withoutUpdater(build: NodeBuild): NodeBuild {
  const { updates: _, ...node } = build.node;
  const instances = build.plan.instances.filter(({ inKernel }) => inKernel !== "updater");
  return { ...build, node, plan: { ...build.plan, instances } };
}

/** It covers both units of the record, so whatever writes it forgets every earlier update. */
function firstContents(
  { plan, node, revoked }: NodeBuild,
  { flashStart }: MemoryMap,
  { records, slots }: SlotLayout,
  loader: Uint8Array,
  image: PlacedImage,
): Uint8Array {
  const size = image.revokedOffset + REVOCATION_BYTES * revokedOn(plan, node.name, revoked).length;
  const bin = new Uint8Array(slots[0] - flashStart + size + REVOCATION_ROOM).fill(ERASED);
  bin.set(loader);
  bin.set(firstRecord(image.bin.subarray(0, size)), records[0] - flashStart);
  bin.set(image.bin, slots[0] - flashStart);
  const [magic = 0, , table = 0, , announcement = 0] = new Uint32Array(
    image.bin.slice(HEADER_OFFSET, HEADER_OFFSET + 20).buffer,
  );
  const header = words(magic, LOADER_HEADER_FORMAT, table, bin.length, announcement, ...slots);
  bin.set(header, HEADER_OFFSET);
  return bin;
}

/** The first slot is confirmed, with the sequence number 0, and the second is empty. */
function firstRecord(image: Uint8Array): Uint8Array {
  const slot = [words(0, image.length, image.length, 0, CONFIRMED), hashOf(image)];
  const body = Buffer.concat([words(RECORD_FORMAT, 1), ...slot], ENTRY_BYTES - CHECK_BYTES);
  return Buffer.concat([body, hashOf(body)], ENTRY_BYTES);
}

/** What a package is sealed from. Whoever seals it adds the revoked tokens as they are then. */
function slotImages({ node }: NodeBuild, placed: [PlacedImage, PlacedImage]): Uint8Array {
  const images = placed.map(({ bin, revokedOffset }) => bin.subarray(0, revokedOffset));
  return Buffer.concat([
    ...images,
    Buffer.from(placed[0].identity, "hex"),
    words(node.id, ...images.map(({ length }) => length), SLOT_IMAGES_FORMAT),
    Buffer.from("AESL"),
  ]);
}
