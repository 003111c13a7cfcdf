// `npm run bench`: ratios within one run. docs/architecture.md and docs/project.md have the methods
// and the figures.

import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { measureScaling } from "./scaling.ts";
import { measureTurnaround } from "./turnaround.ts";

const median = (values: number[]) => values.toSorted((a, b) => a - b)[values.length >> 1] ?? NaN;

const meshes = measureScaling().map(([mesh, rounds]) => ({
  mesh,
  ratios: rounds.map(({ tenth, whole }) => whole / tenth),
  milliseconds: rounds.map(({ whole }) => whole),
}));
const worst = meshes.reduce((a, b) => (median(a.ratios) > median(b.ratios) ? a : b));

const scratch = await mkdtemp(join(tmpdir(), "ambience-bench-"));
const rounds = await measureTurnaround(scratch).finally(() => rm(scratch, { recursive: true }));
const ratios = {
  "edit-vs-floor": rounds.map(({ edit, floor }) => edit / floor),
  "move-vs-floor": rounds.map(({ move, floor }) => move / floor),
  "plan-1000-vs-100": worst.ratios,
};

if (process.argv.includes("--json")) {
  const medians = Object.entries(ratios).map(([key, values]) => [key, median(values)]);
  console.log(JSON.stringify(Object.fromEntries(medians)));
} else {
  const milliseconds = (["floor", "edit", "move"] as const).map(
    (key) => [`${key} (ms)`, rounds.map((round) => round[key])] as const,
  );
  const byMesh = meshes.flatMap(({ mesh, ratios, milliseconds }) => [
    [`  ${mesh}`, ratios] as const,
    [`  ${mesh} (ms)`, milliseconds] as const,
  ]);
  for (const [key, values] of [...Object.entries(ratios), ...byMesh, ...milliseconds]) {
    const [middle, least, most] = [median(values), Math.min(...values), Math.max(...values)].map(
      (value) => Number(value.toPrecision(3)),
    );
    console.log(`${key.padEnd(18)}${middle}  (${least} to ${most})`);
  }
}
