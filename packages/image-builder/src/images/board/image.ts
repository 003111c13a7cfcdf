// A board's flash holds the kernel, each group, the table and the revoked tokens.
// docs/internals/formats.md has the format.

import { toIntelHex } from "@ambience/flasher";
import type { MemoryMap } from "@ambience/manifest-model";
import { all } from "../../build-failure.ts";
import { writeArmElf } from "../../formats/arm-elf.ts";
import { roundUp, words } from "../../formats/bytes.ts";
import { type Program, sectionsOf } from "../../formats/elf.ts";
import { lineTableOf, lineTrailer } from "../line-tables.ts";
import { checkFlash, divideRam } from "../memory.ts";
import {
  groupParts,
  groupsOf,
  imageSizes,
  type LinkedImage,
  type NodeBuild,
} from "../node-parts.ts";
import { revokedSlots } from "../revoked.ts";
import { stampTable } from "../table.ts";
import { boardLinksOf, checkBoardLinks } from "./links.ts";
import { linkKernel, linkProgram } from "./programs.ts";
import { fitAbove, GRAIN, regionWords } from "./regions.ts";

/** Of the header that follows the vectors. */
export const HEADER_OFFSET = 0x200;
/** Of the table's address and the image's size, in that. */
const STAMP_OFFSET = HEADER_OFFSET + 8;

export type PlacedImage = Awaited<ReturnType<typeof placeImage>>;

export async function buildBoardImage(build: NodeBuild, chip: MemoryMap): Promise<LinkedImage> {
  const { bin, entry, identity, lines, sizes } = await placeImage(build, chip, chip.flashStart);
  return {
    identity,
    ...sizes,
    bytes: boardFiles(chip, bin, entry, [lineTrailer(identity, lines)]),
  };
}

export function boardFiles(chip: MemoryMap, bin: Uint8Array, entry: number, after: Uint8Array[]) {
  const image = Buffer.concat([writeArmElf(chip.flashStart, bin, entry), ...after]);
  return { image, hex: Buffer.from(toIntelHex(chip.flashStart, bin)), bin };
}

/** Links the node to run from `start`. */
export async function placeImage(build: NodeBuild, chip: MemoryMap, start: number) {
  const { plan, node, keyring } = build;
  checkBoardLinks(build);
  const links = boardLinksOf(build);
  // A group is linked twice: once to learn its size, and once at the addresses that follow from it.
  const [kernel, measured] = await all([
    linkKernel(build, { ...chip, flashStart: start }),
    all(
      groupsOf(plan, node).map(async (group) => {
        const parts = await groupParts(build, group);
        return { parts, ...sizesOf(await linkProgram(build, parts, parts.stack, chip)) };
      }),
    ),
  ]);
  const ram = divideRam(
    node,
    measured.map(({ parts, ramBytes }) => ({ group: parts.group, bytes: ramBytes })),
    { kernelStatic: kernel.ramBytes },
  );

  let flashEnd = start + roundUp(kernel.flash.length, GRAIN);
  const groups = measured.map(({ parts, flashBytes, ramBytes }, index) => {
    const { group } = parts;
    const [memory, inRam] = [ram.groups[index] ?? 0, ram.ranges[index] ?? { start: 0, end: 0 }];
    const inFlash = fitAbove(flashEnd, flashBytes);
    const size = { name: group.name, flash: inFlash.end - flashEnd, ram: ramBytes, memory };
    flashEnd = inFlash.end;
    const origin = { flashStart: inFlash.start, ramStart: inRam.start };
    const regions = regionWords(chip, group, inFlash, inRam);
    return { parts, group, memory, size, regions, ...origin };
  });
  const tableRequest = {
    plan,
    node,
    groups,
    kernelMemory: ram.kernel,
    limits: ram.limits,
    keyring,
    links,
  };
  const slots = revokedSlots(build);
  const tableOffset = flashEnd - start;
  const revokedOffset = tableOffset + stampTable(tableRequest, []).table.length;
  const size = revokedOffset + slots.length;
  checkFlash(
    node,
    size,
    groups.map(({ group, size }) => ({ group, bytes: size.flash })),
  );

  const bin = new Uint8Array(size);
  bin.set(kernel.flash);
  bin.set(words(flashEnd, size), STAMP_OFFSET);
  const lines = await all(
    groups.map(async (placed) => {
      const { flash, elf } = await linkProgram(build, placed.parts, placed.parts.stack, placed);
      bin.set(flash, placed.flashStart - start);
      return { group: placed.group, lines: lineTableOf(sectionsOf(elf), build.files) };
    }),
  );
  const { table, identity } = stampTable(tableRequest, [bin.subarray(0, tableOffset)]);
  bin.set(table, tableOffset);
  bin.set(slots, revokedOffset);

  const sizes = imageSizes(
    size,
    { ram: kernel.ramBytes, memory: ram.kernel },
    groups.map((placed) => placed.size),
  );
  const { entry, flash: kernelCode } = kernel;
  return { bin, entry, identity, lines, sizes, kernelCode, tableOffset, revokedOffset };
}

/** With room for the padding that over-aligned data may need at another address. */
function sizesOf({ flash, ramBytes, alignment }: Program) {
  const slack = alignment > GRAIN ? 3 * alignment : 0;
  return { flashBytes: roundUp(flash.length + slack, GRAIN), ramBytes: ramBytes + slack };
}
