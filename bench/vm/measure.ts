// Ambience beside Linux, each as a guest of the same emulator.

import { strictEqual } from "node:assert";
import { debianPackages, findQemu, requireQemu } from "@ambience/toolchain";
import { ensureDebianPackages } from "../harness/debian.ts";
import { countLasting, inTurns, millisecondsOf, ratios } from "../harness/rounds.ts";
import type { Figure, Suite } from "../harness/suite.ts";
import { ambienceImage } from "./ambience.ts";
import type { Guest, Image, Load } from "./guest.ts";
import { linuxImage } from "./linux.ts";

const BOOTS = 5;
const ROUNDS = 9;
const LOOP_MILLISECONDS = 100;

type Comparison = Pick<Figure, "key" | "label" | "target">;

const small = { bytes: 32, inFlight: 1, whole: false };
const large = { ...small, bytes: 200_000 };
const calls: (Comparison & { load: Load })[] = [
  { key: "vm-ipc-vs-linux", label: "A call of 32 B", load: small, target: { atLeast: 4 } },
  { key: "vm-ipc-200k-vs-linux", label: "A call of 200 KB", load: large },
  { key: "vm-ipc-x16-vs-linux", label: "32 B, 16 in flight", load: { ...small, inFlight: 16 } },
  {
    key: "vm-ipc-200k-x16-vs-linux",
    label: "200 KB, 16 in flight",
    load: { ...large, inFlight: 16 },
  },
  {
    key: "vm-ipc-200k-rewritten-vs-linux",
    label: "200 KB, rewritten and read whole",
    load: { ...large, whole: true },
  },
  {
    key: "vm-ipc-200k-vs-vmsplice",
    label: "200 KB, against vmsplice",
    load: { ...large, spliced: true },
  },
];

async function driveChecked(guest: Guest, load: Load, batches: number) {
  strictEqual(await guest.drive(load, batches), batches * load.inFlight, "An answer was wrong.");
}

async function withGuest<T>(image: Image, use: (guest: Guest) => Promise<T>): Promise<T> {
  const guest = await image.boot();
  return use(guest).finally(guest.stop);
}

function firstAnswer(image: Image): Promise<number> {
  const began = performance.now();
  return withGuest(image, async (guest) => {
    await driveChecked(guest, small, 1);
    return performance.now() - began;
  });
}

/** Sizes a loop. The function runs it, and gives µs a call. */
async function timedLoop(guest: Guest, load: Load) {
  const run = (batches: number) => driveChecked(guest, load, batches);
  const batches = await countLasting(LOOP_MILLISECONDS, run);
  return async () =>
    ((await millisecondsOf(() => run(batches))) * 1000) / (batches * load.inFlight);
}

function figuresOf(
  { label, ...rest }: Comparison,
  unit: string,
  { ambience, linux }: Record<"ambience" | "linux", number[]>,
): Figure[] {
  return [
    { ...rest, label: `${label}: a Linux guest over the VM`, values: ratios(linux, ambience) },
    { label: `${label}: the VM`, unit, values: ambience },
    { label: `${label}: Linux`, unit, values: linux },
  ];
}

export const measure: Suite = async (scratch) => {
  if (!findQemu()) await ensureDebianPackages(...debianPackages.qemu);
  requireQemu(); // Its first call probes QEMU, which must not count as a boot.
  const [ambience, linux] = [await ambienceImage(scratch), await linuxImage(scratch)];
  const sizes = { ambience: [ambience.bytes / 1024], linux: [linux.bytes / 1024] };
  const boots = await inTurns(BOOTS, {
    ambience: () => firstAnswer(ambience),
    linux: () => firstAnswer(linux),
  });
  const figures = [
    ...figuresOf({ key: "vm-size-vs-linux", label: "Image" }, "KiB", sizes),
    ...figuresOf({ key: "vm-boot-vs-linux", label: "Launch to first answer" }, "ms", boots),
  ];
  await withGuest(ambience, (ours) =>
    withGuest(linux, async (theirs) => {
      for (const { load, ...comparison } of calls) {
        const times = await inTurns(ROUNDS, {
          ambience: await timedLoop(ours, load),
          linux: await timedLoop(theirs, load),
        });
        figures.push(...figuresOf(comparison, "µs", times));
      }
    }),
  );
  return { figures };
};
