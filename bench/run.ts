// `npm run bench`: ratios within one run. docs/architecture.md has the method and the figures.

import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { measureTurnaround } from "./turnaround.ts";

const median = (values: number[]) => values.toSorted((a, b) => a - b)[values.length >> 1] ?? NaN;

const scratch = await mkdtemp(join(tmpdir(), "ambience-bench-"));
const rounds = await measureTurnaround(scratch).finally(() => rm(scratch, { recursive: true }));
const ratios = {
  "edit-vs-floor": rounds.map(({ edit, floor }) => edit / floor),
  "move-vs-floor": rounds.map(({ move, floor }) => move / floor),
};

if (process.argv.includes("--json")) {
  const medians = Object.entries(ratios).map(([key, values]) => [key, median(values)]);
  console.log(JSON.stringify(Object.fromEntries(medians)));
} else {
  const milliseconds = (["floor", "edit", "move"] as const).map(
    (key) => [`${key} (ms)`, rounds.map((round) => round[key])] as const,
  );
  for (const [key, values] of [...Object.entries(ratios), ...milliseconds]) {
    const [middle, least, most] = [median(values), Math.min(...values), Math.max(...values)].map(
      (value) => value.toPrecision(3),
    );
    console.log(`${key.padEnd(16)}${middle}  (${least} to ${most})`);
  }
}
