// `npm run bench`: ratios within one run. docs/performance.md has the methods and the figures.

import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { measureScaling } from "./planner/measure.ts";
import { median, printJson, printTable } from "./report.ts";
import { measureTurnaround } from "./turnaround/measure.ts";
import { detailedRows, measureVm, ratioRow } from "./vm/measure.ts";

const meshes = measureScaling().map(([mesh, rounds]) => ({
  mesh,
  ratios: rounds.map(({ tenth, whole }) => whole / tenth),
  milliseconds: rounds.map(({ whole }) => whole),
}));
const worst = meshes.reduce((a, b) => (median(a.ratios) > median(b.ratios) ? a : b));

const scratch = await mkdtemp(join(tmpdir(), "ambience-bench-"));
const measure = async () => [await measureTurnaround(scratch), await measureVm(scratch)] as const;
const [rounds, vm] = await measure().finally(() => rm(scratch, { recursive: true }));
const ratios = {
  "edit-vs-floor": rounds.map(({ edit, floor }) => edit / floor),
  "move-vs-floor": rounds.map(({ move, floor }) => move / floor),
  "plan-1000-vs-100": worst.ratios,
};

if (process.argv.includes("--json")) {
  printJson([...Object.entries(ratios), ...vm.map(ratioRow)]);
} else {
  const milliseconds = (["floor", "edit", "move"] as const).map(
    (key) => [`${key} (ms)`, rounds.map((round) => round[key])] as const,
  );
  const byMesh = meshes.flatMap(({ mesh, ratios, milliseconds }) => [
    [`  ${mesh}`, ratios] as const,
    [`  ${mesh} (ms)`, milliseconds] as const,
  ]);
  printTable([...Object.entries(ratios), ...byMesh, ...milliseconds, ...vm.flatMap(detailedRows)]);
}
