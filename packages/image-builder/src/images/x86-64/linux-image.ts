// One static executable: the kernel, each group and the table.

import type { PlannedGroup } from "@ambience/manifest-model";
import { all } from "../../build-failure.ts";
import { readEntry } from "../../compile/jobs.ts";
import { toWholePages } from "../../formats/bytes.ts";
import { readProgram, sectionsOf, writableBytes } from "../../formats/elf.ts";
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

/** Each group is linked at a multiple of this. Only those in the kernel's process need to differ. */
const ADDRESS_STEP = 2 ** 32;

export async function buildLinuxImage(build: NodeBuild): Promise<LinkedImage> {
  const planned = groupsOf(build.plan, build.node);
  const inKernel = planned.filter(({ kernel }) => kernel);
  const addressOf = (group: PlannedGroup) => (2 + inKernel.indexOf(group)) * ADDRESS_STEP;
  const [kernel, groups] = await all([
    linkKernel(build),
    all(planned.map((group) => linkGroup(build, group, addressOf(group)))),
  ]);
  const programs = [kernel, ...groups].map(({ code }) => code);
  const placed = groups.map((group, index) => ({
    ...group,
    flashStart: lengthOf(programs.slice(0, index + 1)),
  }));
  const { table, revoked, lines, finish } = assemble(build, kernel, placed);
  const parts = [...programs, table, revoked, lines];
  return finish(Buffer.concat([...parts, mark(lengthOf(programs), lengthOf(parts) + MARK_BYTES)]));
}

async function linkKernel(build: NodeBuild) {
  const linker = ["ld.lld", "--static", "--strip-all", "-z", "noexecstack"] as const;
  const linked = await link(build.compiler, await kernelParts(build), linker);
  const elf = await readEntry(linked, "linked");
  return { code: toWholePages(elf), ramBytes: writableBytes(elf) };
}

async function linkGroup(
  build: NodeBuild,
  group: PlannedGroup,
  address: number,
): Promise<LinkedGroup> {
  const { compiler, files } = build;
  const parts = await groupParts(build, group);
  const flags = scriptFlags(compiler, "ports/linux/group/group.ld", {
    ae_base: address,
    ae_stack_size: parts.stack + STACK_MARGIN,
  });
  const elf = await readEntry(await link(compiler, parts, ["ld.lld", ...flags]), "linked");
  const { flash, ramBytes } = readProgram(elf, address);
  return {
    group,
    code: toWholePages(flash),
    lines: lineTableOf(sectionsOf(elf), files, (linkedAt) => linkedAt - address),
    ramBytes: ramBytes - STACK_MARGIN,
    marginBytes: STACK_MARGIN,
  };
}
