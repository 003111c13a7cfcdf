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
    kernel: [...core, "ports/wasm/kernel.cpp", "ports/wasm/gateway.cpp"],
    runtime: ["group/", "fiber/", "ports/wasm/group.cpp", "ports/wasm/fiber.cpp"],
    heap: ["libc/"],
  },
  "cortex-m4": {
    kernel: [...core, "net/", "cpu/cortex_m/kernel/"],
    runtime: ["group/", "fiber/", "cpu/stack_switch.cpp", "cpu/cortex_m/group/"],
    heap: ["libc/"],
  },
  linux: {
    kernel: [...core, "net/directory.cpp", "ports/linux/kernel/", "ports/linux/links/"],
    runtime: [...x86Runtime, "ports/linux/group/"],
    heap: ["libc/"],
  },
  vm: {
    kernel: [...core, "net/", "ports/vm/kernel/", "ports/vm/devices/"],
    runtime: [...x86Runtime, "ports/vm/group/"],
    heap: ["libc/", "ports/vm/copying.cpp"],
  },
};

export function flagsOf(system: System, part: Part): string[] {
  if (system === "vm" && part === "kernel") return [`-DAE_NEIGHBOUR_LIMIT=${vmNeighbourLimit}`];
  if (system === "vm") return part === "runtime" ? ["-DAE_MAPS_PAGES"] : [];
  if (system !== "cortex-m4") return [];
  // A board is short of flash. Its kernel reports no lines, and so needs no frame pointers.
  return part === "kernel" ? ["-Oz", "-fomit-frame-pointer"] : ["-Oz"];
}
