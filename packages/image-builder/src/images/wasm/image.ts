// The kernel's module, with each group's and the table in custom sections.
// docs/internals/formats.md has the format.

import { sum } from "@ambience/basics";
import type { PlannedGroup } from "@ambience/manifest-model";
import { all } from "../../build-failure.ts";
import { readEntry } from "../../compile/jobs.ts";
import { codeStart, splitDebug } from "../../formats/wasm-debug.ts";
import { FUEL_GLOBAL } from "../../formats/wasm-fuel.ts";
import { customSection } from "../../formats/wasm-sections.ts";
import { assemble } from "../assembly.ts";
import { lineTableOf } from "../line-tables.ts";
import { checkFlash, likelyKernelStatic } from "../memory.ts";
import {
  groupParts,
  groupsOf,
  kernelParts,
  type Linkable,
  type LinkedImage,
  link,
  type NodeBuild,
} from "../node-parts.ts";
import { finishGroup, hasFibers } from "./group.ts";

const FORMAT = 2;
const KERNEL_STACK = 4 * 1024;
/** On top of every stack: `long double` is twice as wide as a board's, and so `%f` needs 8 KiB. */
const STACK_MARGIN = 12 * 1024;
/** A fiber's stack has such a margin too. This pays for those of four. */
const FIBER_MARGINS = 34 * 1024;

export async function buildWasmImage(build: NodeBuild): Promise<LinkedImage> {
  const { plan, node } = build;
  const [kernel, groups] = await all([
    kernelParts(build).then((parts) => linkModule(build, parts, KERNEL_STACK)),
    all(groupsOf(plan, node).map((group) => linkGroup(build, group))),
  ]);

  // Wasm code says little of a board's, so only constants are held against its flash.
  const constants = groups.map(({ group, constantBytes }) => ({ group, bytes: constantBytes }));
  checkFlash(node, sum(constants.map(({ bytes }) => bytes)), constants);
  const kernelStatic = likelyKernelStatic(plan, node);
  const { table, revoked, lines, finish } = assemble(build, kernel, groups, { kernelStatic });
  return finish(
    Buffer.concat([
      kernel.code,
      customSection("ambience.format", Uint8Array.of(FORMAT)),
      customSection("ambience.table", table),
      customSection("ambience.revoked", revoked),
      ...groups.map(({ code }) => customSection("ambience.group", code)),
      customSection("ambience.lines", lines),
    ]),
  );
}

async function linkGroup(build: NodeBuild, group: PlannedGroup) {
  const parts = await groupParts(build, group);
  const exported = [FUEL_GLOBAL, "__stack_pointer"].map((name) => `--export=${name}`);
  const linked = await linkModule(build, parts, parts.stack, ...exported);
  const { module, moved } = await finishGroup(build.compiler, group, linked.code);
  // Preparing fibers rewrites all of the code, and leaves the line tables behind.
  const debug = hasFibers(module) ? new Map() : linked.debug;
  const start = codeStart(module);
  // The fuel that was put before an instruction belongs to its line.
  const lines = lineTableOf(debug, build.files, (address) => start + moved(address - 1) + 1);
  const { constantBytes, ramBytes } = linked;
  // A board keeps constants in flash, so in wasm they come on top of a group's memory.
  const marginBytes = constantBytes + STACK_MARGIN + (hasFibers(module) ? FIBER_MARGINS : 0);
  return { group, code: module, lines, constantBytes, ramBytes, marginBytes };
}

/** With the stack first, an overflow runs off the bottom of memory and traps. */
async function linkModule(
  { compiler }: NodeBuild,
  program: Linkable,
  stack: number,
  ...more: string[]
) {
  const stackFlags = ["--stack-first", "-z", `stack-size=${stack + STACK_MARGIN}`];
  const flags = ["--no-entry", ...stackFlags, "-Map=linked.map", ...more];
  const linked = await link(compiler, program, ["wasm-ld", ...flags]);
  const map = String(await readEntry(linked, "linked.map"));
  const sizeOf = (segment: string) =>
    Number.parseInt(RegExp(`^ *\\w+ +\\w+ +(\\w+) \\.${segment}$`, "m").exec(map)?.[1] ?? "0", 16);
  const { module, debug } = splitDebug(await readEntry(linked, "linked"));
  return {
    code: module,
    debug,
    constantBytes: sizeOf("rodata"),
    ramBytes: stack + sizeOf("data") + sizeOf("bss"),
  };
}
