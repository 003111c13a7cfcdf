// One ELF file to boot: the kernel, then each group and the table.
// docs/internals/formats.md has the format.

import { sum } from "@ambience/basics";
import { all } from "../../build-failure.ts";
import { readEntry } from "../../compile/jobs.ts";
import { segmentsOf, words } from "../../formats/elf.ts";
import { elfSections } from "../../formats/elf-sections.ts";
import { Malformed } from "../../formats/malformed.ts";
import { toWholePages, writePvhElf } from "../../formats/pvh-elf.ts";
import { roundUp } from "../board/regions.ts";
import { linesOf, lineTrailer } from "../line-tables.ts";
import { STACK_MARGIN } from "../linux-image.ts";
import { divideRam } from "../memory.ts";
import {
  type GroupParts,
  groupParts,
  groupsOf,
  imageSizes,
  kernelParts,
  type LinkedImage,
  link,
  type NodeBuild,
} from "../node-parts.ts";
import { revokedList } from "../revoked.ts";
import { stampTable } from "../table.ts";
import { vmLinksOf } from "./links.ts";

const FORMAT = 1;
const PAGE = 4096;
export const HEADER_BYTES = 16;
export const GROUP_ROW_BYTES = 24;
const KERNEL_START = 0x10_0000;
/** As kernel/ports/vm/group_abi.hpp has them. */
const GROUP_CODE_START = 0x1_0000_0000;
const GROUP_RAM_START = 0x1_1000_0000;

export async function buildVmImage(build: NodeBuild): Promise<LinkedImage> {
  const { plan, node, keyring } = build;
  const links = vmLinksOf(build);
  const [kernel, groups] = await all([
    linkKernel(build),
    all(
      groupsOf(plan, node).map(async (group) => linkGroup(build, await groupParts(build, group))),
    ),
  ]);
  const ram = divideRam(
    node,
    groups.map(({ group, ramBytes }) => ({ group, bytes: ramBytes })),
  );

  const programs = groups.map(({ code, constants }) => Buffer.concat([code, constants]));
  const start = roundUp(HEADER_BYTES + groups.length * GROUP_ROW_BYTES, PAGE);
  const offsetOf = (index: number) =>
    start + sum(programs.slice(0, index).map(({ length }) => length));
  const rows = groups.map(({ group, code, constants, stack, entry }, index) =>
    words(offsetOf(index), code.length, constants.length, stack, entry, group.hardware ? 1 : 0),
  );
  const placed = groups.map(({ group }, index) => ({
    group,
    memory: (ram.groups[index] ?? 0) + STACK_MARGIN,
  }));
  const { table, identity } = stampTable(
    { plan, node, groups: placed, kernelMemory: ram.kernel, limits: ram.limits, keyring, links },
    [kernel.bytes, ...rows, ...programs],
  );
  const revoked = revokedList(build);
  const tableOffset = offsetOf(programs.length);
  const size = tableOffset + table.length + revoked.length;
  const header = [Buffer.from("AMBI"), words(FORMAT, tableOffset, size), ...rows];
  const payload = Buffer.concat([Buffer.concat(header, start), ...programs, table, revoked]);

  const image = Buffer.concat([
    writePvhElf(kernel.entry, [
      { address: KERNEL_START, bytes: kernel.bytes, size: kernel.end - KERNEL_START },
      { address: kernel.end, bytes: payload },
    ]),
    lineTrailer(identity, groups),
  ]);
  const sizes = imageSizes(
    image.length,
    { ram: kernel.end - KERNEL_START - kernel.bytes.length, memory: ram.kernel },
    groups.map(({ group, ramBytes }, index) => ({
      name: group.name,
      flash: programs[index]?.length ?? 0,
      ram: ramBytes,
      memory: ram.groups[index] ?? 0,
    })),
  );
  return { identity, ...sizes, bytes: { image } };
}

export const entryOf = (elf: Buffer) => Number(elf.readBigUInt64LE(24));

async function linkKernel(build: NodeBuild) {
  const { compiler } = build;
  const linked = await link(compiler, await kernelParts(build), [
    "ld.lld",
    "--nmagic",
    `--defsym=ae_kernel_start=${KERNEL_START}`,
    `--script=${compiler.kernel.inJob}/ports/vm/kernel/kernel.ld`,
  ]);
  const elf = await readEntry(linked, "linked");
  const [stored, zeroed] = segmentsOf(elf);
  if (!stored || !zeroed) throw new Error("The VM's kernel is not as kernel.ld lays it out.");
  return { bytes: stored.bytes, end: zeroed.runsAt + zeroed.size, entry: entryOf(elf) };
}

async function linkGroup({ compiler, files }: NodeBuild, parts: GroupParts) {
  const stack = roundUp(parts.stack + STACK_MARGIN, PAGE);
  const linked = await link(compiler, parts, [
    "ld.lld",
    "--nmagic",
    `--defsym=ae_code_start=${GROUP_CODE_START}`,
    `--defsym=ae_ram_start=${GROUP_RAM_START}`,
    `--defsym=ae_stack_size=${stack}`,
    `--script=${compiler.kernel.inJob}/ports/vm/group/group.ld`,
  ]);
  const elf = await readEntry(linked, "linked");
  const segments = segmentsOf(elf);
  const [code, ...others] = segments.filter(({ bytes }) => bytes.length > 0);
  const entry = entryOf(elf) - GROUP_CODE_START;
  if (code?.runsAt !== GROUP_CODE_START || entry < 0 || entry >= code.bytes.length) {
    throw new Malformed("its code is not where it belongs");
  }
  const ramEnd = Math.max(...segments.map(({ runsAt, size }) => runsAt + size));
  return {
    group: parts.group,
    code: toWholePages(code.bytes),
    constants: laidOut(others, GROUP_CODE_START + roundUp(code.bytes.length, PAGE), elf.length),
    entry,
    stack,
    ramBytes: ramEnd - GROUP_RAM_START - STACK_MARGIN,
    lines: linesOf(elfSections(elf), files, (linkedAt) => linkedAt - GROUP_CODE_START),
  };
}

/** The constants, and after them the first values of the static data. */
function laidOut(segments: { storedAt: number; bytes: Uint8Array }[], start: number, most: number) {
  const ends = segments.map(({ storedAt, bytes }) => storedAt + bytes.length);
  const size = Math.max(start, ...ends) - start;
  if (size > most + 2 ** 20 || segments.some(({ storedAt }) => storedAt < start)) {
    throw new Malformed("its parts lie too far apart");
  }
  const laid = new Uint8Array(roundUp(size, PAGE));
  for (const { storedAt, bytes } of segments) laid.set(bytes, storedAt - start);
  return laid;
}
