// How a node's RAM is divided, the same for a board and for its simulation.

import { clamp, sum } from "@ambience/basics";
import {
  drivenNetwork,
  type MemoryMap,
  type Plan,
  type PlannedGroup,
  type PlannedNode,
  slotLayoutOf,
} from "@ambience/manifest-model";
import { BuildFailure, errorAt } from "../build-failure.ts";
import { roundDown, roundUp } from "../formats/bytes.ts";
import { fitBelow, GRAIN, type Range } from "./board/regions.ts";

const KiB = 1024;
const MiB = 1024 * KiB;

const LEAST_HEAP = KiB;
const LEAST_KERNEL_HEAP = 10 * KiB;
/** The part of a board's kernel heap that is not for messages. */
const KERNEL_RECORDS = 2 * KiB;
/** The stack and static data of a board's kernel, and what its links' buffers add. */
const USUAL_KERNEL_STATIC = 8 * KiB;
const linkStatic = [
  ["udp", 19 * KiB],
  ["radio", 3 * KiB],
  ["xbee", 2 * KiB],
] as const;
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
  /** Likewise, on a board: what the MPU gives each, which starts with its memory. */
  ranges: Range[];
  limits: Limits;
}

/** `bytes` is the group's stack and static data. */
export interface Need {
  group: PlannedGroup;
  bytes: number;
}

/** A quarter of the group's memory, within bounds. It is needed before the link. */
export function stackSize(node: PlannedNode, group: PlannedGroup, groupCount: number): number {
  const board = node.platform.memory;
  const memory = group.memory ?? (board ? board.ramSize / 2 / groupCount : hosted.group);
  return clamp(roundDown(memory / 4, KiB), 4 * KiB, board ? 8 * KiB : hosted.stack);
}

/** For a simulation, which has no board's kernel to measure. */
export function likelyKernelStatic(plan: Plan, node: PlannedNode): number {
  const driven = linkStatic.filter(
    ([kind]) => node.platform.memory && drivenNetwork(plan, node, kind),
  );
  return USUAL_KERNEL_STATIC + sum(driven.map(([, bytes]) => bytes));
}

/**
 * `kernelStatic` counts only on a board. A kernel that `adopts` cannot grow later, so it starts with
 * enough for any number of groups.
 */
export function divideRam(
  node: PlannedNode,
  needs: Need[],
  { kernelStatic = 0, adopts = false } = {},
): Division {
  const board = node.platform.memory;
  const limitOf = ({ group }: Need) => group.memory ?? (board ? Infinity : hosted.group);
  const cramped = needs.filter((need) => need.bytes + LEAST_HEAP > limitOf(need));
  if (cramped.length > 0) throw new BuildFailure(cramped.map((n) => groupTooBig(n, limitOf(n))));
  if (!board) {
    // Results may double what a group holds. Memory that is never used costs a host nothing.
    const kernel = Math.min(2 * hosted.callBudget * (needs.length + 2), hosted.kernelLimit);
    const callBudget = Math.floor(kernel / 2 / (needs.length + 2));
    const limits = { messageBytes: 4 * MiB, openCalls: 4096, callBudget };
    const groups = needs.map(limitOf);
    return { kernel: adopts ? hosted.kernelLimit : kernel, groups, ranges: [], limits };
  }
  return divideBoard(node, board, needs, Math.max(kernelStatic, USUAL_KERNEL_STATIC));
}

function divideBoard(
  node: PlannedNode,
  board: MemoryMap,
  needs: Need[],
  kernelStatic: number,
): Division {
  const leftBy = (ranges: Range[]) =>
    Math.min(board.ramSize, ...ranges.map(({ start }) => start - board.ramStart));
  const tightest = placeGroups(board, needs, 0);
  const free = leftBy(tightest);
  const leastKernel = kernelStatic + LEAST_KERNEL_HEAP;
  if (free < leastKernel) {
    const sizes = tightest.map(({ group, start, end }) => ({ group, bytes: end - start }));
    throw boardTooSmall(node, "RAM", board.ramSize + leastKernel - free, board.ramSize, sizes);
  }
  const extra = kernelStatic - USUAL_KERNEL_STATIC;
  const half = roundDown((free - extra) / 2, KiB) + extra;
  const kernel = clamp(half, leastKernel, (board.ramSize * 5) / 16 + extra);

  // Rounding to regions takes some of the shares, and how much shows only once they are placed.
  const sharers = needs.filter(({ group }) => group.memory === undefined).length;
  let share = (free - kernel) / Math.max(sharers, 1);
  let ranges = placeGroups(board, needs, share);
  while (leftBy(ranges) < kernel) {
    share = Math.max(0, share - Math.max(share / 64, KiB / 4));
    ranges = placeGroups(board, needs, share);
  }

  const forMessages = kernel - kernelStatic - KERNEL_RECORDS;
  // A message from the owner is in the kernel twice: as it was read, and as a call.
  const messageBytes = Math.min(16 * KiB, Math.floor(forMessages / 2));
  const callBudget = Math.floor(forMessages / Math.max(needs.length, 2));
  return {
    kernel,
    groups: ranges.map(({ group, start, end }) => roundUp(group.memory ?? end - start, GRAIN)),
    ranges,
    limits: { messageBytes, openCalls: 64, callBudget },
  };
}

/**
 * From the top of RAM down. The largest go first, as they need the roundest addresses. Each takes
 * whole KiB, since Renode lets through all of a KiB of which a region has a part.
 */
function placeGroups(board: MemoryMap, needs: Need[], share: number) {
  const placed = needs.map(({ group, bytes }) => {
    const size = roundUp(group.memory ?? bytes + LEAST_HEAP + share, KiB);
    return { group, size, start: 0, end: 0 };
  });
  let ceiling = board.ramStart + board.ramSize;
  for (const each of placed.toSorted((a, b) => b.size - a.size)) {
    ceiling = Object.assign(each, fitBelow(ceiling, each.size)).start;
  }
  return placed;
}

/** `revocation_room` of kernel/update/installer.hpp, which is left erased after an image in a slot. */
export const REVOCATION_ROOM = 256;

export function roomForImage({ platform, updates }: PlannedNode): number {
  if (updates) return slotLayoutOf(platform).slotSize - REVOCATION_ROOM;
  return platform.memory ? platform.memory.storage.start - platform.memory.flashStart : Infinity;
}

export function checkFlash(node: PlannedNode, total: number, needs: Need[]): void {
  const available = roomForImage(node);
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

function boardTooSmall(
  node: PlannedNode,
  what: "RAM" | "flash",
  total: number,
  has: number,
  needs: Need[],
) {
  const { title, memory } = node.platform;
  const [largest] = needs.toSorted((a, b) => b.bytes - a.bytes);
  const where = node.updates
    ? " in each of the two slots of 'updates'"
    : ` beside its ${inKiB(memory?.storage.size ?? 0)} of storage`;
  const message = [
    `the image of '${node.name}' is too big: it needs ${inKiB(total)} of ${what}, `,
    `${inKiB(total - has)} more than the ${title} has`,
    what === "flash" ? where : "",
    largest ? `, and group '${largest.group.name}' takes ${inKiB(largest.bytes)} of that` : "",
  ].join("");
  const remedy =
    what === "RAM" ? "lower its `memory`, shrink its static data" : "shrink its code and constants";
  const hint = `${remedy}, or move an instance to another node`;
  return new BuildFailure([errorAt(node.location, "image-too-big", message, hint)]);
}
