// Links one of a board's programs at its addresses: the kernel, a group or the boot loader.

import type { MemoryMap } from "@ambience/manifest-model";
import { readEntry } from "../../compile/jobs.ts";
import { readProgram } from "../../formats/elf.ts";
import { type Linkable, link, type NodeBuild } from "../node-parts.ts";

const KERNEL_STACK = 3 * 1024;

type Origin = Pick<MemoryMap, "flashStart" | "ramStart">;

/** Its identical functions are folded. A group's are not, as its crashes have lines. */
export const linkKernel = (build: NodeBuild, kernel: Linkable, origin: Origin) =>
  linkProgram(build, kernel, KERNEL_STACK, origin, ["--icf=all"]);

export async function linkProgram(
  { compiler }: NodeBuild,
  program: Linkable,
  stack: number,
  origin: Origin,
  flags: string[] = [],
) {
  const linked = await link(compiler, program, [
    "ld.lld",
    "--nmagic",
    ...flags,
    `--defsym=ae_flash_start=${origin.flashStart}`,
    `--defsym=ae_ram_start=${origin.ramStart}`,
    `--defsym=ae_stack_size=${stack}`,
    `--script=${compiler.kernel.inJob}/cpu/cortex_m/program.ld`,
  ]);
  const elf = await readEntry(linked, "linked");
  return { elf, ...readProgram(elf, origin.flashStart) };
}
