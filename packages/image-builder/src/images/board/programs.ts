// Links one of a board's programs at its addresses: the kernel, a group or the boot loader.

import type { MemoryMap } from "@ambience/manifest-model";
import { OBJECT } from "../../compile/compiler.ts";
import { readEntry } from "../../compile/jobs.ts";
import { readProgram } from "../../formats/elf.ts";
import type { Step } from "../../runners/runner.ts";
import { kernelParts, type Linkable, link, type NodeBuild, scriptFlags } from "../node-parts.ts";

const KERNEL_STACK = 3 * 1024;

type Origin = Pick<MemoryMap, "flashStart" | "ramStart">;

const placement = ({ compiler }: NodeBuild, stack: number, origin: Origin) =>
  scriptFlags(compiler, "cpu/cortex_m/program.ld", {
    ae_flash_start: origin.flashStart,
    ae_ram_start: origin.ramStart,
    ae_stack_size: stack,
  });

export async function linkKernel(build: NodeBuild, origin: Origin) {
  const parts = await kernelParts(build);
  // A first link turns the bitcode into one object file, which then serves at any address.
  const optimised = await link(build.compiler, parts, [
    "ld.lld",
    ...placement(build, KERNEL_STACK, { flashStart: 0, ramStart: origin.ramStart }),
    `--lto-obj-path=${OBJECT}`,
  ]);
  const objects = [optimised, await build.compiler.part("heap")];
  return linkPrivileged(build, { ...parts, objects }, origin);
}

/** Its identical functions are folded. A group's are not, as its crashes have lines. */
export const linkPrivileged = (build: NodeBuild, program: Linkable, origin: Origin) =>
  linkProgram(build, program, KERNEL_STACK, origin, ["--icf=all"]);

export async function linkProgram(
  build: NodeBuild,
  program: Linkable,
  stack: number,
  origin: Origin,
  flags: string[] = [],
) {
  const linker: Step = ["ld.lld", ...flags, ...placement(build, stack, origin)];
  const elf = await readEntry(await link(build.compiler, program, linker), "linked");
  return { elf, ...readProgram(elf, origin.flashStart) };
}
