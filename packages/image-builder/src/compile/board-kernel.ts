// A board's kernel is compiled to bitcode, and optimised as one program once its parts are known.
// That leaves out enough to pay for compiling the path of a call between groups for speed.

import { posix } from "node:path";
import type { BoardPort } from "@ambience/manifest-model";
import { all } from "../build-failure.ts";
import type { Compiler } from "./compiler.ts";
import { sourcesOf } from "./kernel-parts.ts";

const callPath = [
  "node/node.cpp",
  ...["group_host.cpp", "calls.cpp", "group_rings.cpp"].map((file) => `node/groups/${file}`),
  ...["group_turns.cpp", "switch.cpp", "mpu.cpp"].map((file) => `cpu/cortex_m/kernel/${file}`),
];

/** The kernel reports no lines, and so needs no frame pointers. */
export const smallFlags = ["-Oz", "-fomit-frame-pointer"];
export const bitcodeFlags = [
  ...smallFlags,
  "-flto",
  "-fvisibility=hidden",
  "-fwhole-program-vtables",
  "-fvirtual-function-elimination",
  // Or the main loop's frame would hold the variables of all that it ever does.
  "-finline-max-stacksize=48",
];

/** It has the files of its chip's folder, but not that folder's folders. */
export function boardKernelUnits(compiler: Compiler, { chip }: BoardPort) {
  const belongs = (path: string) =>
    sourcesOf["cortex-m4"].kernel.some((prefix) => path.startsWith(prefix)) ||
    posix.dirname(path) === `chips/${chip}`;
  const isFast = (path: string) => callPath.includes(path);
  // Of a function that both have from a header, the linker takes the first.
  return all([
    compiler.unit("the kernel's call path", isFast, [...bitcodeFlags, "-Os"]),
    compiler.unit("the kernel", (path) => belongs(path) && !isFast(path), bitcodeFlags),
  ]);
}
