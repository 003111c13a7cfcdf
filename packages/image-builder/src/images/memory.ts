// How a node's RAM is divided, the same for a board and for its simulation.

import type { PlannedGroup, PlannedNode } from "@ambience/manifest-model";
import { BuildFailure, errorAt } from "../build-failure.ts";
import { sum } from "./routes.ts";

const KiB = 1024;
const MiB = 1024 * KiB;

/** Every region of a board starts and ends on a multiple of this. */
export const GRAIN = 32;
const LEAST_HEAP = KiB;
const LEAST_KERNEL_RAM = 18 * KiB;
/** The part of a board's kernel RAM that is not for messages: stack, static data and records. */
const KERNEL_OVERHEAD = 10 * KiB;
const hosted = { callBudget: 16 * MiB, kernelLimit: 1024 * MiB, group: 16 * MiB, stack: 256 * KiB };

export interface Limits {
  messageBytes: number;
  /** For each group. */
  openCalls: number;
  /** The bytes of kernel memory that one group's calls may hold. */
  callBudget: number;
}

export interface Division {
  kernel: number;
  /** In the order of `needs`. */
  groups: number[];
  limits: Limits;
}

/** `bytes` is the group's stack and static data. */
export interface Need {
  group: PlannedGroup;
  bytes: number;
}

export const roundUp = (value: number, grain: number) => Math.ceil(value / grain) * grain;
const roundDown = (value: number, grain: number) => Math.floor(value / grain) * grain;
const clamp = (value: number, least: number, most: number) =>
  Math.max(least, Math.min(value, most));

/** A quarter of the group's memory, within bounds. It is needed before the link. */
export function stackSize(node: PlannedNode, group: PlannedGroup, groupCount: number): number {
  const board = node.platform.memory;
  const memory = group.memory ?? (board ? board.ramSize / 2 / groupCount : hosted.group);
  return clamp(roundDown(memory / 4, KiB), 4 * KiB, board ? 8 * KiB : hosted.stack);
}

export function divideRam(node: PlannedNode, needs: Need[]): Division {
  const board = node.platform.memory;
  const limitOf = ({ group }: Need) => group.memory ?? (board ? Infinity : hosted.group);
  const cramped = needs.filter((need) => need.bytes + LEAST_HEAP > limitOf(need));
  if (cramped.length > 0) throw new BuildFailure(cramped.map((n) => groupTooBig(n, limitOf(n))));
  if (!board) {
    // Results may double what a group holds. Memory that is never used costs a host nothing.
    const kernel = Math.min(2 * hosted.callBudget * (needs.length + 2), hosted.kernelLimit);
    const callBudget = Math.floor(kernel / 2 / (needs.length + 2));
    const limits = { messageBytes: 4 * MiB, openCalls: 4096, callBudget };
    return { kernel, groups: needs.map(limitOf), limits };
  }

  const least = needs.map(({ group, bytes }) => roundUp(group.memory ?? bytes + LEAST_HEAP, GRAIN));
  const free = board.ramSize - sum(least);
  if (free < LEAST_KERNEL_RAM) {
    const sizes = needs.map(({ group }, index) => ({ group, bytes: least[index] ?? 0 }));
    throw boardTooSmall(node, "RAM", LEAST_KERNEL_RAM + sum(least), board.ramSize, sizes);
  }
  const kernel = clamp(roundDown(free / 2, KiB), LEAST_KERNEL_RAM, (board.ramSize * 5) / 16);
  const sharers = needs.filter(({ group }) => group.memory === undefined).length;
  const share = roundDown((free - kernel) / Math.max(sharers, 1), GRAIN);
  // A message from the owner is in the kernel twice: as it was read, and as a call.
  const messageBytes = Math.min(16 * KiB, (kernel - KERNEL_OVERHEAD) / 2);
  const callBudget = Math.floor((kernel - KERNEL_OVERHEAD) / Math.max(needs.length, 2));
  return {
    kernel,
    groups: least.map((bytes, index) => bytes + (needs[index]?.group.memory ? 0 : share)),
    limits: { messageBytes, openCalls: 64, callBudget },
  };
}

export function checkFlash(node: PlannedNode, total: number, needs: Need[]): void {
  const available = node.platform.memory?.flashSize ?? Infinity;
  if (total > available) throw boardTooSmall(node, "flash", total, available, needs);
}

const inKiB = (bytes: number) => `${Math.ceil((bytes / KiB) * 10) / 10} KiB`;

function groupTooBig({ group, bytes }: Need, limit: number) {
  return errorAt(
    group.location,
    "group-too-big",
    `group '${group.name}' needs ${inKiB(bytes + LEAST_HEAP)} of RAM to start, and has ${inKiB(limit)}`,
    "give the group more `memory`, or shrink its static data",
  );
}

function boardTooSmall(node: PlannedNode, what: string, total: number, has: number, needs: Need[]) {
  const [largest] = needs.toSorted((a, b) => b.bytes - a.bytes);
  const message =
    `the image of '${node.name}' is too big: it needs ${inKiB(total)} of ${what}, ` +
    `${inKiB(total - has)} more than a ${node.platform.title} has`;
  const hint =
    largest && `its largest group, '${largest.group.name}', takes ${inKiB(largest.bytes)}`;
  return new BuildFailure([errorAt(node.location, "image-too-big", message, hint)]);
}
