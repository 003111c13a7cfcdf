import { type PlannedGroup, type PlannedNode, platforms } from "@ambience/manifest-model";
import fc from "fast-check";
import { expect, test } from "vitest";
import { fitAbove, type Range, regionWords } from "../src/images/board/regions.ts";
import { divideRam } from "../src/images/memory.ts";

const KiB = 1024;
const boards = platforms.filter(({ memory }) => memory);

/** What an unprivileged access may do at an address, read from RBAR and RASR as the MPU does. */
function rightsAt(regions: number[][], address: number): string {
  const match = regions.findLast(([base, word]) => {
    const size = 2 ** (((word >> 1) & 31) + 1);
    if (size < 32 || base % size !== 0 || (size < 256 && word & 0xff00) || !(word & 1)) {
      throw new Error(`An MPU has no region ${base}, ${word}.`);
    }
    const eighth = Math.floor((8 * (address - base)) / size);
    return eighth >= 0 && eighth < 8 && !(word & (0x100 << eighth));
  });
  if (!match) return "none";
  return { 3: "rw", 6: "r" }[(match[1] >> 24) & 7] + (match[1] & (1 << 28) ? "" : "x");
}

/** From a little below it to a little above. */
function rightsAround(regions: number[][], { start, end }: Range): string[] {
  const seen: string[] = [];
  for (let address = start - 8 * KiB; address < end + 8 * KiB; address += 32) {
    const rights = `${address >= start && address < end ? "in" : "out"} ${rightsAt(regions, address)}`;
    if (seen.at(-1) !== rights) seen.push(rights);
  }
  return seen;
}

test("a group's regions hold its flash and its RAM, and nothing else", () => {
  const need = fc.record({
    bytes: fc.integer({ min: 4 * KiB, max: 9 * KiB }),
    memory: fc.option(fc.integer({ min: 10 * KiB, max: 20 * KiB }), { nil: undefined }),
  });
  const flash = fc.tuple(fc.integer({ min: 256, max: 4000 }), fc.integer({ min: 1, max: 90_000 }));
  const layouts = [fc.constantFrom(...boards), fc.array(need, { maxLength: 4 }), flash] as const;
  fc.assert(
    fc.property(...layouts, (platform, wanted, [grains, flashBytes]) => {
      const chip = platform.memory;
      const needs = wanted.map(({ bytes, memory }) => ({
        bytes,
        group: { memory } as PlannedGroup,
      }));
      const { kernel, groups, ranges } = divideRam({ platform } as PlannedNode, needs);
      const floor = chip.flashStart + 32 * grains;
      const code = fitAbove(floor, flashBytes);
      expect(code.start).toBeGreaterThanOrEqual(floor);
      expect(code.end - code.start).toBeGreaterThanOrEqual(flashBytes);
      expect(code.end - floor - flashBytes, "padding").toBeLessThan(flashBytes / 4 + 32);

      const edges = ranges
        .toSorted((a, b) => a.start - b.start)
        .flatMap((it) => [it.start, it.end]);
      const all = [chip.ramStart + kernel, ...edges, chip.ramStart + chip.ramSize];
      expect(all, "no overlap").toEqual(all.toSorted((a, b) => a - b));
      needs.forEach(({ group, bytes }, index) => {
        const regions = regionWords(chip, group, code, ranges[index]);
        expect(regions.length).toBeLessThanOrEqual(4);
        expect(rightsAround(regions, code)).toEqual(["out none", "in rx", "out none"]);
        expect(rightsAround(regions, ranges[index])).toEqual(["out none", "in rw", "out none"]);
        expect(groups[index]).toBeLessThanOrEqual(ranges[index].end - ranges[index].start);
        expect(groups[index]).toBeGreaterThan(bytes);
        if (group.memory)
          expect(Math.abs(groups[index] - group.memory - 16)).toBeLessThanOrEqual(16);
      });
    }),
    { seed: 1, numRuns: 40 },
  );
});

test.each(boards)("on a $name, only a trusted group reaches the hardware", ({ memory }) => {
  const range = (start: number) => ({ start: start + 32 * KiB, end: start + 64 * KiB });
  const { start, size } = memory.storage;
  const hardware = [start, start + size - 1, 0x4000_0000, 0x5fff_ffff, 0x1000_0000];
  const rest = [start - 1, memory.ramStart, 0x2200_0000, 0x6000_0000, 0xe000_ed94];
  const rightsOf = (group: Partial<PlannedGroup>, addresses: number[]) => {
    const [flash, ram] = [range(memory.flashStart), range(memory.ramStart)];
    const regions = regionWords(memory, group as PlannedGroup, flash, ram);
    return new Set(addresses.map((address) => rightsAt(regions, address)));
  };
  expect(rightsOf({}, [...hardware, ...rest])).toEqual(new Set(["none"]));
  for (const group of [{ hardware: true }, { kernel: true }] as const) {
    expect(rightsOf(group, hardware)).toEqual(new Set(["rw"]));
    expect(rightsOf(group, rest)).toEqual(new Set(["none"]));
  }
});
