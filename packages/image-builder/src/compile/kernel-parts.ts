// The parts of Ambience itself that are compiled once for each kind of machine.

import type { Port } from "@ambience/manifest-model";

export type Part = "kernel" | "runtime" | "heap";
export type System = "wasm32" | "cortex-m4" | "linux" | "vm";

/** Linux and the VM share a CPU, and so their services' object files. */
export function systemOf(port: Port): System {
  return port.cpu === "x86-64" ? port.system : port.cpu;
}

/** On each udp network. */
export const vmNeighbourLimit = 256;

const core = ["node/", "access/", "crypto/"];
const x86Runtime = ["group/", "fiber/", "cpu/stack_switch.cpp", "cpu/x86_64/group/"];

/** As prefixes of paths under kernel/. */
export const sourcesOf: Record<System, Record<Part, string[]>> = {
  wasm32: {
    kernel: [
      ...core,
      "ports/wasm/kernel.cpp",
      "ports/wasm/gateway.cpp",
      "ports/wasm/updater.cpp",
      "libc/",
    ],
    runtime: ["group/", "fiber/", "ports/wasm/group.cpp", "ports/wasm/fiber.cpp", "libc/"],
    // The heap itself is in the other two, to be inlined there.
    heap: [],
  },
  "cortex-m4": {
    kernel: [...core, "net/", "cpu/cortex_m/kernel/", "libc/"],
    runtime: ["group/", "fiber/", "cpu/stack_switch.cpp", "cpu/cortex_m/group/", "libc/"],
    heap: ["cpu/cortex_m/copying.cpp"],
  },
  linux: {
    kernel: [...core, "net/directory.cpp", "ports/linux/kernel/", "ports/linux/links/", "libc/"],
    runtime: [...x86Runtime, "ports/linux/group/", "libc/"],
    // The heap itself is in the other two, to be inlined there.
    heap: [],
  },
  vm: {
    kernel: [...core, "net/", "ports/vm/kernel/", "ports/vm/devices/", "libc/"],
    runtime: [...x86Runtime, "ports/vm/group/", "libc/"],
    // The heap itself is in the other two, to be inlined there.
    heap: ["ports/vm/copying.cpp"],
  },
};

/** Optimising a part as a whole program turns its calls through the port into direct ones. */
export const WHOLE_PROGRAM = "-fwhole-program-vtables";
const forSpeed = ["-O2", "-fno-jump-tables", "-flto", "-fvisibility=hidden", WHOLE_PROGRAM];

/** After each change of address space, an emulator must look up every return and page afresh. */
const vmFlags: Record<Part, string[]> = {
  kernel: [...forSpeed, `-DAE_NEIGHBOUR_LIMIT=${vmNeighbourLimit}`],
  runtime: [...forSpeed, "-DAE_MAPS_PAGES"],
  heap: [],
};

export function flagsOf(system: System, part: Part): string[] {
  // A group keeps to the instructions whose fuel the builder can count, which SIMD's are not.
  if (system === "wasm32") return part === "kernel" ? [...forSpeed, "-msimd128"] : [];
  if (system === "vm") return vmFlags[part];
  if (system === "linux") return part === "runtime" ? forSpeed : [];
  return [];
}
