// One static executable: the kernel, each group and the table.
// docs/internals/formats.md has the format.

import { sum } from "@ambience/basics";
import { all } from "../build-failure.ts";
import { readEntry } from "../compile/jobs.ts";
import { readProgram, words, writableBytes } from "../formats/elf.ts";
import { elfSections } from "../formats/elf-sections.ts";
import { toWholePages } from "../formats/pvh-elf.ts";
import { roundUp } from "./board/regions.ts";
import { adopts, imageParts } from "./image-parts.ts";
import { linesOf, lineTrailer } from "./line-tables.ts";
import { divideRam } from "./memory.ts";
import {
  type GroupParts,
  groupParts,
  groupsOf,
  imageSizes,
  kernelParts,
  type LinkedImage,
  link,
  type NodeBuild,
} from "./node-parts.ts";
import { revokedList } from "./revoked.ts";
import { stampTable } from "./table.ts";

const FORMAT = 1;
const TRAILER_BYTES = 16;
const PAGE = 4096;
/** Each group is linked at a multiple of this. Only those in the kernel's process need to differ. */
const ADDRESS_STEP = 2 ** 32;
/** On top of every stack, as frames are larger with 64-bit pointers. */
export const STACK_MARGIN = 32 * 1024;

export async function buildLinuxImage(build: NodeBuild): Promise<LinkedImage> {
  const { plan, node, keyring } = build;
  const planned = groupsOf(plan, node);
  const inKernel = planned.filter(({ kernel }) => kernel);
  const [kernel, groups] = await all([
    linkKernel(build),
    all(
      planned.map(async (group) => {
        const address = (2 + inKernel.indexOf(group)) * ADDRESS_STEP;
        return { group, ...(await linkGroup(build, await groupParts(build, group), address)) };
      }),
    ),
  ]);
  const ram = divideRam(
    node,
    groups.map(({ group, ramBytes }) => ({ group, bytes: ramBytes })),
    { adopts: adopts(build) },
  );

  const code = [kernel, ...groups.map(({ flash }) => flash)].map(toWholePages);
  const endOf = (count: number) => sum(code.slice(0, count).map(({ length }) => length));
  const placed = groups.map(({ group }, index) => ({
    group,
    memory: (ram.groups[index] ?? 0) + STACK_MARGIN,
    flashStart: endOf(index + 1),
  }));
  const { table, identity } = stampTable(
    { plan, node, groups: placed, kernelMemory: ram.kernel, limits: ram.limits, keyring },
    code,
  );
  const tableOffset = endOf(code.length);
  const lines = lineTrailer(identity, groups, imageParts(build, placed, code));
  const revoked = revokedList(build);
  const size = tableOffset + table.length + revoked.length + lines.length + TRAILER_BYTES;
  const image = Buffer.concat([
    ...code,
    table,
    revoked,
    lines,
    Buffer.from("AMBI"),
    words(FORMAT, tableOffset, size),
  ]);
  const sizes = imageSizes(
    size,
    { ram: writableBytes(kernel), memory: ram.kernel },
    groups.map(({ group, flash, ramBytes }, index) => ({
      name: group.name,
      flash: roundUp(flash.length, PAGE),
      ram: ramBytes,
      memory: ram.groups[index] ?? 0,
    })),
  );
  return { identity, ...sizes, bytes: { image } };
}

async function linkKernel(build: NodeBuild): Promise<Buffer> {
  const linker = ["ld.lld", "--static", "--strip-all", "-z", "noexecstack"] as const;
  return readEntry(await link(build.compiler, await kernelParts(build), linker), "linked");
}

async function linkGroup({ compiler, files }: NodeBuild, parts: GroupParts, address: number) {
  const linked = await link(compiler, parts, [
    "ld.lld",
    "--nmagic",
    `--defsym=ae_base=${address}`,
    `--defsym=ae_stack_size=${parts.stack + STACK_MARGIN}`,
    `--script=${compiler.kernel.inJob}/ports/linux/group/group.ld`,
  ]);
  const elf = await readEntry(linked, "linked");
  const { flash, ramBytes } = readProgram(elf, address);
  const lines = linesOf(elfSections(elf), files, (linkedAt) => linkedAt - address);
  return { flash, lines, ramBytes: ramBytes - STACK_MARGIN };
}
