// The object files of one node, which every kind of image is linked from.

import { sum } from "@ambience/basics";
import type { Keyring } from "@ambience/caplets";
import type { Diagnostic, Location } from "@ambience/lidl-lang";
import {
  type BoardPort,
  definitionOf,
  named,
  type Plan,
  type PlannedGroup,
  type PlannedInstance,
  type PlannedNode,
  type ProjectFiles,
  type RevokedToken,
} from "@ambience/manifest-model";
import { all, BuildFailure } from "../build-failure.ts";
import type { BuiltImage, PartSize } from "../build-types.ts";
import { bitcodeFlags, boardKernelUnits } from "../compile/board-kernel.ts";
import { type Compiler, OBJECT } from "../compile/compiler.ts";
import { hardwareObject, missingDrivers } from "../compile/hardware.ts";
import { type Entry, sizeIn } from "../compile/jobs.ts";
import { linkerFailure } from "../compile/linker-output.ts";
import { compileService } from "../compile/services.ts";
import { updaterObjects } from "../compile/updates.ts";
import { groupSource } from "../generate/group-source.ts";
import { nodeSource } from "../generate/node-source.ts";
import type { JobResult, Step } from "../runners/runner.ts";
import { stackSize } from "./memory.ts";

export interface NodeBuild {
  plan: Plan;
  files: ProjectFiles;
  earlierFiles: ProjectFiles | undefined;
  node: PlannedNode;
  compiler: Compiler;
  /** Absent unless the image is a real board's. */
  board: BoardPort | undefined;
  projectKey: Uint8Array;
  /** Absent if the image is the simulator's. */
  keyring: Keyring | undefined;
  revoked: readonly RevokedToken[];
  replaceable: boolean;
  warn(warnings: Diagnostic[]): void;
}

export type LinkedImage = Pick<BuiltImage, "identity" | "bytes" | "updates"> & ImageSizes;
type ImageSizes = Pick<BuiltImage, "flash" | "ram" | "kernel" | "groups">;

/** The kernel is given all of the image that no group has. */
export function imageSizes(
  flash: number,
  kernel: Omit<PartSize, "flash">,
  groups: BuiltImage["groups"],
): ImageSizes {
  return {
    flash,
    ram: sum([kernel, ...groups].map(({ ram }) => ram)),
    kernel: { flash: flash - sum(groups.map((group) => group.flash)), ...kernel },
    groups,
  };
}

/** The kernel or a group, before its link. */
export interface Linkable {
  /** Such as "group hub". */
  name: string;
  location: Location;
  objects: Entry[];
  explain?: (result: JobResult) => Error;
}

export interface GroupParts extends Linkable {
  group: PlannedGroup;
  stack: number;
}

export async function kernelParts(build: NodeBuild): Promise<Linkable> {
  const { compiler, node, board } = build;
  const source = nodeSource(build.plan, node, compiler.target, build.replaceable);
  const [updater, kernel, ...objects] = await all([
    board && node.updates ? updaterObjects(compiler, node.platform) : Promise.resolve([]),
    board ? boardKernelUnits(compiler, board) : all([compiler.part("kernel")]),
    compiler.part("heap"),
    compiler.object("a node", source, board ? bitcodeFlags : []),
  ]);
  return {
    name: `the kernel of ${node.name}`,
    location: node.location,
    objects: [...kernel, ...objects, ...updater],
  };
}

/** A group with no instance is left out of the image. */
export function groupsOf(plan: Plan, node: PlannedNode): PlannedGroup[] {
  return plan.groups.filter((group) => group.node === node.name && group.instances.length > 0);
}

export async function groupParts(build: NodeBuild, group: PlannedGroup): Promise<GroupParts> {
  const { plan, node, compiler } = build;
  const instances = group.instances.map((name) => named(plan.instances, name));
  const oneOfEach = new Map(instances.map((instance) => [instance.service, instance]));
  const compile = (instance: PlannedInstance) =>
    compileService(compiler, definitionOf(plan, instance), filesOf(build, instance));
  const [services, ...objects] = await all([
    all([...oneOfEach.values()].map(compile)),
    compiler.object(`group ${group.name}`, groupSource(plan, group)),
    compiler.part("runtime"),
    compiler.part("heap"),
    ...(group.hardware ? [hardwareObject(compiler, build.board)] : []),
  ]);
  build.warn(services.flatMap(({ warnings }) => warnings));
  if (group.hardware && build.board) build.warn(missingDrivers(plan, node));
  return {
    name: `group ${group.name}`,
    location: group.location,
    objects: [...objects, ...services.map(({ object }) => object)],
    explain: (result) =>
      new BuildFailure(linkerFailure(result, group, services, compiler.jobs.limits)),
    group,
    stack: stackSize(node, group, groupsOf(plan, node).length),
  };
}

function filesOf({ files, earlierFiles }: NodeBuild, { name, earlier }: PlannedInstance) {
  if (!earlier) return files;
  if (!earlierFiles) throw new Error(`Building ${name} needs the earlier release's files.`);
  return earlierFiles;
}

/** For `ld.lld`: one of the kernel's linker scripts, and the symbols that it expects. */
export function scriptFlags({ kernel }: Compiler, script: string, symbols: Record<string, number>) {
  return [
    "--nmagic",
    ...Object.entries(symbols).map(([name, value]) => `--defsym=${name}=${value}`),
    `--script=${kernel.inJob}/${script}`,
  ];
}

/** `linker` is the program and its own flags. */
export async function link(compiler: Compiler, program: Linkable, linker: Step): Promise<Entry> {
  const { name, location, objects, explain } = program;
  const inputs = [...objects.map(({ inJob }) => `${inJob}/${OBJECT}`), compiler.library];
  const entry = await compiler.jobs.make({
    title: `Linking ${name}`,
    reads: [compiler.kernel, ...objects],
    steps: [[...linker, "--gc-sections", "--threads=1", ...inputs, "-o", "linked"]],
    explain,
  });
  compiler.jobs.allowance.admitProgram(name, await sizeIn(entry, "linked"), location);
  return entry;
}
