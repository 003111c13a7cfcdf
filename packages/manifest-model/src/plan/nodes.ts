// What kind of machine a node is.

import type { PlannedNode } from "./types.ts";

export function isBoard(node: PlannedNode): boolean {
  return node.platform.memory !== undefined;
}

export function isLinux(node: PlannedNode): boolean {
  return node.platform.name === "linux";
}

export function isVm(node: PlannedNode): boolean {
  return node.platform.name === "x86-64-vm";
}

export function isTab(node: PlannedNode): boolean {
  return node.platform.name === "browser";
}
