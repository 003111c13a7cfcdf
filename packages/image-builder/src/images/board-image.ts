// A board's flash holds the kernel, each group, the table and the revoked tokens.
// docs/images.md has the format.

import { toIntelHex } from "@ambience/flasher";
import type { MemoryMap } from "@ambience/manifest-model";
import { all } from "../build-failure.ts";
import { readEntry } from "../compile/jobs.ts";
import { type Program, readProgram, words, writeElf } from "../formats/elf.ts";
import { elfSections } from "../formats/elf-sections.ts";
import { boardLinksOf, checkBoardLinks } from "./board-links.ts";
import { linesOf, lineTrailer } from "./line-tables.ts";
import { checkFlash, divideRam } from "./memory.ts";
import {
  groupParts,
  groupsOf,
  imageSizes,
  kernelParts,
  type Linkable,
  type LinkedImage,
  link,
  type NodeBuild,
} from "./node-parts.ts";
import { fitAbove, GRAIN, regionWords, roundUp } from "./regions.ts";
import { revokedSlots } from "./revoked.ts";
import { stampTable } from "./table.ts";

const KERNEL_STACK = 3 * 1024;
/** Of the table's address and the image's size, in the header that follows the vectors. */
const STAMP_OFFSET = 0x208;

type Origin = Pick<MemoryMap, "flashStart" | "ramStart">;

export async function buildBoardImage(build: NodeBuild, chip: MemoryMap): Promise<LinkedImage> {
  const { plan, node, keyring } = build;
  checkBoardLinks(build);
  const links = boardLinksOf(build);
  // A group is linked twice: once to learn its size, and once at the addresses that follow from it.
  const [kernel, measured] = await all([
    kernelParts(build).then((parts) => linkProgram(build, parts, KERNEL_STACK, chip)),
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

  let flashEnd = chip.flashStart + roundUp(kernel.flash.length, GRAIN);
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
  const size =
    flashEnd - chip.flashStart + stampTable(tableRequest, []).table.length + slots.length;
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
      bin.set(flash, placed.flashStart - chip.flashStart);
      return { group: placed.group, lines: linesOf(elfSections(elf), build.files) };
    }),
  );
  const tableOffset = flashEnd - chip.flashStart;
  const { table, identity } = stampTable(tableRequest, [bin.subarray(0, tableOffset)]);
  bin.set(table, tableOffset);
  bin.set(slots, tableOffset + table.length);

  const image = Buffer.concat([
    writeElf(chip.flashStart, bin, kernel.entry),
    lineTrailer(identity, lines),
  ]);
  const hex = Buffer.from(toIntelHex(chip.flashStart, bin));
  const sizes = imageSizes(
    size,
    { ram: kernel.ramBytes, memory: ram.kernel },
    groups.map((placed) => placed.size),
  );
  return { identity, ...sizes, bytes: { image, hex, bin } };
}

/** With room for the padding that over-aligned data may need at another address. */
function sizesOf({ flash, ramBytes, alignment }: Program) {
  const slack = alignment > GRAIN ? 3 * alignment : 0;
  return { flashBytes: roundUp(flash.length + slack, GRAIN), ramBytes: ramBytes + slack };
}

async function linkProgram(build: NodeBuild, program: Linkable, stack: number, origin: Origin) {
  const { compiler } = build;
  const linked = await link(compiler, program, [
    "ld.lld",
    "--nmagic",
    `--defsym=ae_flash_start=${origin.flashStart}`,
    `--defsym=ae_ram_start=${origin.ramStart}`,
    `--defsym=ae_stack_size=${stack}`,
    `--script=${compiler.kernel.inJob}/cpu/cortex_m/program.ld`,
  ]);
  const elf = await readEntry(linked, "linked");
  return { elf, ...readProgram(elf, origin.flashStart) };
}
