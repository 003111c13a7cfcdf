// One ELF file to boot: the kernel, then each group and the table.

import type { PlannedGroup } from "@ambience/manifest-model";
import { all } from "../../build-failure.ts";
import { readEntry } from "../../compile/jobs.ts";
import { PAGE, roundUp, toWholePages, words } from "../../formats/bytes.ts";
import { entryOf, laidOut, sectionsOf, segmentsOf } from "../../formats/elf.ts";
import { Malformed } from "../../formats/malformed.ts";
import { writePvhElf } from "../../formats/pvh-elf.ts";
import { assemble, type LinkedGroup } from "../assembly.ts";
import { lineTableOf } from "../line-tables.ts";
import {
  groupParts,
  groupsOf,
  kernelParts,
  type LinkedImage,
  link,
  type NodeBuild,
  scriptFlags,
} from "../node-parts.ts";
import { lengthOf, MARK_BYTES, mark, STACK_MARGIN } from "./layout.ts";
import { vmLinksOf } from "./vm-links.ts";

export const GROUP_ROW_BYTES = 24;
const KERNEL_START = 0x10_0000;
/** As kernel/ports/vm/group_abi.hpp has them. */
const GROUP_CODE_START = 0x1_0000_0000;
const GROUP_RAM_START = 0x1_1000_0000;

interface VmGroup extends LinkedGroup {
  /** The words that follow its offset in its row. */
  row: number[];
}

export async function buildVmImage(build: NodeBuild): Promise<LinkedImage> {
  const links = vmLinksOf(build);
  const [kernel, groups] = await all([
    linkKernel(build),
    all(groupsOf(build.plan, build.node).map((group) => linkGroup(build, group))),
  ]);
  const programs = groups.map(({ code }) => code);
  const headBytes = roundUp(MARK_BYTES + groups.length * GROUP_ROW_BYTES, PAGE);
  const offsetOf = (index: number) => headBytes + lengthOf(programs.slice(0, index));
  const rows = groups.map(({ row }, index) => words(offsetOf(index), ...row));
  // The identity covers the rows too.
  const code = Buffer.concat([kernel.bytes, ...rows]);
  const ramBytes = kernel.size - kernel.bytes.length;
  const { table, revoked, lines, finish } = assemble(build, { code, ramBytes }, groups, { links });
  const body = [...programs, table, revoked];
  const head = [mark(offsetOf(programs.length), headBytes + lengthOf(body)), ...rows];
  const payload = Buffer.concat([Buffer.concat(head, headBytes), ...body]);
  const elf = writePvhElf(kernel.entry, [
    { address: KERNEL_START, bytes: kernel.bytes, size: kernel.size },
    { address: KERNEL_START + kernel.size, bytes: payload },
  ]);
  return finish(Buffer.concat([elf, lines]));
}

async function linkKernel(build: NodeBuild) {
  const { compiler } = build;
  const flags = scriptFlags(compiler, "ports/vm/kernel/kernel.ld", {
    ae_kernel_start: KERNEL_START,
  });
  const linked = await link(compiler, await kernelParts(build), ["ld.lld", ...flags]);
  const elf = await readEntry(linked, "linked");
  const [stored, zeroed] = segmentsOf(elf);
  if (!stored || !zeroed) throw new Error("The VM's kernel is not as kernel.ld lays it out.");
  const size = zeroed.runsAt + zeroed.size - KERNEL_START;
  return { bytes: stored.bytes, size, entry: entryOf(elf) };
}

async function linkGroup(build: NodeBuild, group: PlannedGroup): Promise<VmGroup> {
  const { compiler, files } = build;
  const parts = await groupParts(build, group);
  const stack = roundUp(parts.stack + STACK_MARGIN, PAGE);
  const flags = scriptFlags(compiler, "ports/vm/group/group.ld", {
    ae_code_start: GROUP_CODE_START,
    ae_ram_start: GROUP_RAM_START,
    ae_stack_size: stack,
  });
  const elf = await readEntry(await link(compiler, parts, ["ld.lld", ...flags]), "linked");
  const segments = segmentsOf(elf);
  const [first, ...others] = segments.filter(({ bytes }) => bytes.length > 0);
  const entry = entryOf(elf) - GROUP_CODE_START;
  if (first?.runsAt !== GROUP_CODE_START || entry < 0 || entry >= first.bytes.length) {
    throw new Malformed("its code is not where it belongs");
  }
  const instructions = toWholePages(first.bytes);
  // The first values of the static data come after them.
  const constants = toWholePages(laidOut(elf, others, GROUP_CODE_START + instructions.length));
  const ramEnd = Math.max(...segments.map(({ runsAt, size }) => runsAt + size));
  return {
    group,
    code: Buffer.concat([instructions, constants]),
    row: [instructions.length, constants.length, stack, entry, group.hardware ? 1 : 0],
    lines: lineTableOf(sectionsOf(elf), files, (linkedAt) => linkedAt - GROUP_CODE_START),
    ramBytes: ramEnd - GROUP_RAM_START - STACK_MARGIN,
    marginBytes: STACK_MARGIN,
  };
}
