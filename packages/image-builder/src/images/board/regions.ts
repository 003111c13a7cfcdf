// Fits groups to the regions of an Armv7-M MPU. A region is a power of two, on a multiple of its
// size. From 256 bytes up, any of its eighths can be left out.

import type { MemoryMap, PlannedGroup } from "@ambience/manifest-model";
import { roundDown, roundUp } from "../../formats/bytes.ts";

export interface Range {
  start: number;
  end: number;
}

interface Region {
  base: number;
  size: number;
  /** A bit for each that is left out, the lowest first. */
  closedEighths: number;
}

/** The smallest region. */
export const GRAIN = 32;
/** For a group's flash, and as many for its RAM. Of its seven, that leaves three for loans. */
const REGIONS_PER_RANGE = 2;
const ADDRESSES = 2 ** 32;

function powersOfTwo(least: number, most: number): number[] {
  return least > most ? [] : [least, ...powersOfTwo(2 * least, most)];
}

/** The regions that hold just that range, whose ends are multiples of `GRAIN`. */
function regionsOf({ start, end }: Range): Region[] {
  const sizes = powersOfTwo(GRAIN, 8 * (end - start));
  const regions: Region[] = [];
  for (let covered = start; covered < end; ) {
    let best = { base: covered, size: GRAIN, from: covered, to: covered + GRAIN };
    for (const size of sizes) {
      const step = size >= 8 * GRAIN ? size / 8 : size;
      const base = roundDown(covered, size);
      const from = roundDown(covered, step);
      const to = Math.min(base + size, roundDown(end, step));
      if (from >= start && to > best.to) best = { base, size, from, to };
    }
    const { base, size, from, to } = best;
    const eighthsBelow = (address: number) => 2 ** ((8 * (address - base)) / size) - 1;
    regions.push({ base, size, closedEighths: 0xff - eighthsBelow(to) + eighthsBelow(from) });
    covered = to;
  }
  return regions;
}

/** Of the ranges from `floor` up that hold `size` bytes in two regions, the one that ends first. */
export function fitAbove(floor: number, size: number): Range {
  const grains = powersOfTwo(GRAIN, Math.max(size, GRAIN));
  const starts = new Set(grains.map((grain) => roundUp(floor, grain)));
  const candidates = [...starts]
    .flatMap((start) => grains.map((grain) => ({ start, end: roundUp(start + size, grain) })))
    .sort((a, b) => a.end - b.end);
  const found = candidates.find((range) => regionsOf(range).length <= REGIONS_PER_RANGE);
  if (!found) throw new Error(`No regions hold ${size} bytes.`);
  return found;
}

/** The same from `ceiling` down: regions are aligned alike from either end of memory. */
export function fitBelow(ceiling: number, size: number): Range {
  const { start, end } = fitAbove(ADDRESSES - ceiling, size);
  return { start: ADDRESSES - end, end: ADDRESSES - start };
}

// The upper half of RASR. Code and RAM are cached as in the default map, which the kernel sees.
const [NEVER_EXECUTED, READ_ONLY, READ_WRITE] = [0x1000, 0x0600, 0x0300];
const [WRITTEN_THROUGH, WRITTEN_BACK, UNCACHED, DEVICE] = [0x02, 0x0b, 0x08, 0x01];
const kinds = {
  code: READ_ONLY | WRITTEN_THROUGH,
  ram: NEVER_EXECUTED | READ_WRITE | WRITTEN_BACK,
  // An unprivileged driver could not make the cache forget what it has erased.
  storage: NEVER_EXECUTED | READ_WRITE | UNCACHED,
  peripherals: NEVER_EXECUTED | READ_WRITE | DEVICE,
};

/** From 0x4000_0000 to 0x5FFF_FFFF, and the factory's calibration from 0x1000_0000 up. */
const peripherals: Region = { base: 0, size: 2 ** 31, closedEighths: 0b1100_1101 };

/** RBAR and RASR for each of a group's regions. The last is the one with its stack. */
export function regionWords(
  chip: MemoryMap,
  group: PlannedGroup,
  flash: Range,
  ram: Range,
): number[][] {
  const encode = (kind: number) => (region: Region) => [
    region.base,
    kind * 0x1_0000 + region.closedEighths * 0x100 + 2 * (Math.log2(region.size) - 1) + 1,
  ];
  const storage = { base: chip.storage.start, size: chip.storage.size, closedEighths: 0 };
  const hardware = [encode(kinds.peripherals)(peripherals), encode(kinds.storage)(storage)];
  return [
    ...(group.hardware || group.kernel ? hardware : []),
    ...regionsOf(flash).map(encode(kinds.code)),
    ...regionsOf(ram).toReversed().map(encode(kinds.ram)),
  ];
}
