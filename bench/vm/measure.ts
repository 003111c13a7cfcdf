// Ambience beside Linux, in turns. docs/performance.md has the method and the figures.

import { strictEqual } from "node:assert";
import { findProgram, requireQemu } from "@ambience/toolchain";
import type { Row } from "../report.ts";
import { ambienceImage } from "./ambience.ts";
import { DEBIAN_PROGRAMS } from "./debian-kernel.ts";
import type { Guest, Image, Load } from "./guest.ts";
import { linuxImage } from "./linux.ts";

const BOOTS = 5;
const ROUNDS = 9;
const LOOP_MILLISECONDS = 150;

const small = { bytes: 32, inFlight: 1, whole: false };
const large = { ...small, bytes: 200_000 };
const loads: Record<string, Load> = {
  "vm-ipc-vs-linux": small,
  "vm-ipc-200k-vs-linux": large,
  "vm-ipc-x16-vs-linux": { ...small, inFlight: 16 },
  "vm-ipc-200k-x16-vs-linux": { ...large, inFlight: 16 },
  "vm-ipc-200k-rewritten-vs-linux": { ...large, whole: true },
  "vm-ipc-200k-vs-vmsplice": { ...large, spliced: true },
};

/** What each side took in one round. */
export interface Round {
  ambience: number;
  linux: number;
}

export interface Comparison {
  key: string;
  unit: string;
  rounds: Round[];
}

export interface VmOptions {
  /** Counts QEMU's processor time instead of the host's clock, for a machine that is busy. */
  byProcessor?: boolean;
  /** Leaves out the comparisons with other keys. */
  only?: string[];
}

type Clock = (guest: Guest) => number;

async function driveChecked(guest: Guest, load: Load, batches: number) {
  strictEqual(await guest.drive(load, batches), batches * load.inFlight, "An answer was wrong.");
}

async function withGuest<T>(image: Image, use: (guest: Guest) => Promise<T>): Promise<T> {
  const guest = await image.boot();
  return use(guest).finally(guest.stop);
}

/** Warms the guest up while it sizes a loop. The function runs it, and gives µs a call. */
async function timedLoop(guest: Guest, load: Load, clock: Clock) {
  async function milliseconds(batches: number) {
    const began = clock(guest);
    await driveChecked(guest, load, batches);
    return clock(guest) - began;
  }
  await milliseconds(1);
  let batches = 1;
  while ((await milliseconds(batches)) < LOOP_MILLISECONDS) batches *= 2;
  return async () => ((await milliseconds(batches)) * 1000) / (batches * load.inFlight);
}

async function inTurns(count: number, sides: Record<keyof Round, () => Promise<number>>) {
  const rounds: Round[] = [];
  while (rounds.length < count) {
    rounds.push({ ambience: await sides.ambience(), linux: await sides.linux() });
  }
  return rounds;
}

export async function measureVm(scratch: string, { byProcessor, only = [] }: VmOptions = {}) {
  const missing = ["qemu-system-x86_64", ...DEBIAN_PROGRAMS].filter((name) => !findProgram(name));
  if (missing.length > 0) {
    console.error(`The VM is not measured. That needs ${missing.join(", ")}.`);
    return [];
  }
  requireQemu(); // Its first call probes QEMU, which must not count as a boot.
  const isWanted = (key: string) => only.length === 0 || only.includes(key);
  const clock: Clock = ({ qemu }) =>
    byProcessor ? qemu.processorMilliseconds() : performance.now();
  const firstAnswer = (image: Image) => () => {
    const began = byProcessor ? 0 : performance.now();
    return withGuest(image, async (guest) => {
      await driveChecked(guest, small, 1);
      return clock(guest) - began;
    });
  };

  const [ambience, linux] = [await ambienceImage(scratch), await linuxImage(scratch)];
  const sizes = { ambience: ambience.bytes / 1024, linux: linux.bytes / 1024 };
  const comparisons: Comparison[] = [{ key: "vm-size-vs-linux", unit: "KiB", rounds: [sizes] }];
  if (isWanted("vm-boot-vs-linux")) {
    const sides = { ambience: firstAnswer(ambience), linux: firstAnswer(linux) };
    comparisons.push({ key: "vm-boot-vs-linux", unit: "ms", rounds: await inTurns(BOOTS, sides) });
  }
  await withGuest(ambience, (ours) =>
    withGuest(linux, async (theirs) => {
      for (const [key, load] of Object.entries(loads).filter(([key]) => isWanted(key))) {
        const rounds = await inTurns(ROUNDS, {
          ambience: await timedLoop(ours, load, clock),
          linux: await timedLoop(theirs, load, clock),
        });
        comparisons.push({ key, unit: "µs", rounds });
      }
    }),
  );
  return comparisons;
}

/** How many times Linux takes what Ambience does, so more is better. */
export const ratioRow = ({ key, rounds }: Comparison): Row => [
  key,
  rounds.map(({ ambience, linux }) => linux / ambience),
];

export const detailedRows = (comparison: Comparison): Row[] => [
  ratioRow(comparison),
  [`  Ambience (${comparison.unit})`, comparison.rounds.map(({ ambience }) => ambience)],
  [`  Linux (${comparison.unit})`, comparison.rounds.map(({ linux }) => linux)],
];
