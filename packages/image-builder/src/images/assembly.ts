// From linked programs to all else that an image holds: alike for wasm, Linux and the VM. A board
// differs, as its groups can be linked only once its memory has been divided.

import type { PlannedGroup } from "@ambience/manifest-model";
import { adopts, imageParts } from "./image-parts.ts";
import { type GroupLines, lineTrailer } from "./line-tables.ts";
import { divideRam } from "./memory.ts";
import { imageSizes, type LinkedImage, type NodeBuild } from "./node-parts.ts";
import { revokedList } from "./revoked.ts";
import { type DrivenLinks, stampTable } from "./table.ts";

interface LinkedProgram {
  /** As the image holds it. */
  code: Uint8Array;
  /** Its stack and static data. */
  ramBytes: number;
}

export interface LinkedGroup extends LinkedProgram {
  group: PlannedGroup;
  lines: GroupLines;
  /** What it gets on top of its `memory`, for what takes more room here than on a board. */
  marginBytes: number;
  flashStart?: number;
}

interface Options {
  /** What a simulated board's kernel would keep from its heap. */
  kernelStatic?: number;
  links?: DrivenLinks;
}

/** The caller lays the parts out in its own format, and gives the result to `finish`. */
export function assemble(
  build: NodeBuild,
  kernel: LinkedProgram,
  groups: LinkedGroup[],
  { kernelStatic = 0, links }: Options = {},
) {
  const { plan, node, keyring } = build;
  const needs = groups.map(({ group, ramBytes }) => ({ group, bytes: ramBytes }));
  const ram = divideRam(node, needs, { kernelStatic, adopts: adopts(build) });
  const sized = groups.map((linked, index) => ({ ...linked, memory: ram.groups[index] ?? 0 }));
  const placed = sized.map((each) => ({ ...each, memory: each.memory + each.marginBytes }));
  const code = [kernel, ...groups].map((program) => program.code);
  const kernelMemory = ram.kernel - kernelStatic;
  const { table, identity } = stampTable(
    { plan, node, groups: placed, kernelMemory, limits: ram.limits, keyring, links },
    code,
  );
  const groupSizes = sized.map(({ group, code, ramBytes, memory }) => ({
    name: group.name,
    flash: code.length,
    ram: ramBytes,
    memory,
  }));
  return {
    table,
    revoked: revokedList(build),
    lines: lineTrailer(identity, groups, imageParts(build, placed, code)),
    finish: (image: Uint8Array): LinkedImage => ({
      identity,
      ...imageSizes(image.length, { ram: kernel.ramBytes, memory: ram.kernel }, groupSizes),
      bytes: { image },
    }),
  };
}
