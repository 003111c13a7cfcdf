// `npx tsx bench/sleep.ts`: latency against battery life in the orchard, for docs/performance.md.
// It is all virtual time, so the machine does not matter.

import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { ImageBuilder } from "@ambience/image-builder";
import { formatDiagnostic } from "@ambience/lidl-lang";
import { loadProject } from "@ambience/manifest-model";
import { ProjectFolder } from "@ambience/server/project";
import { startMetered } from "@ambience/wasm-node";

const CALLS = 100;
const MEAN_GAP_MICROS = 900e6;
const GOLDEN_RATIO = (1 + Math.sqrt(5)) / 2;

const root = fileURLToPath(new URL("../examples/orchard", import.meta.url));
const { files: texts } = await (await ProjectFolder.open(root)).read();
const builder = await ImageBuilder.open();
const outputDirectory = await mkdtemp(join(tmpdir(), "ambience-bench-"));

async function measure(every: string, awake = "50ms") {
  const files = new Map(texts.map(({ path, text }) => [path, text]));
  const sleep = `sleep: { every: ${every}, awake: ${awake} }`;
  files.set("deployment.yaml", files.get("deployment.yaml")?.replace(/sleep: .*/, sleep) ?? "");
  const { plan, diagnostics } = loadProject(files);
  if (!plan) throw new Error(diagnostics.map(formatDiagnostic).join("\n"));
  const built = await builder.build({ plan, files, sim: true, outputDirectory });
  if (!built.ok) throw new Error(built.diagnostics.map(formatDiagnostic).join("\n"));
  const images = new Map(built.images.map(({ node, bytes }) => [node, bytes.image]));
  const { simulation, figures } = await startMetered({ plan, images });

  const waits: number[] = [];
  const request = { instance: "warden", procedure: "is_freezing", with: {}, withinMicros: 3600e6 };
  for (let index = 0; index < CALLS; index++) {
    // Spread evenly over any period.
    const at = (index + ((index * GOLDEN_RATIO) % 1)) * MEAN_GAP_MICROS;
    await simulation.wait(at - simulation.micros);
    simulation.open(request, ({ ok, micros }) => waits.push(ok ? micros / 1e6 : NaN));
  }
  await simulation.wait(MEAN_GAP_MICROS);
  const tree = figures().energy.find(({ node }) => node === "tree");
  await simulation.stop();
  const round = (value = NaN) => Number(value.toPrecision(3));
  return {
    every,
    awake,
    answered: waits.filter(Number.isFinite).length,
    "mean s": round(waits.reduce((sum, wait) => sum + wait) / waits.length),
    "worst s": round(Math.max(...waits)),
    "awake %": round(tree && 100 * tree.awakeShare),
    mA: round(tree?.milliamps),
    days: round(tree?.batteryHours && tree.batteryHours / 24),
  };
}

const rows = [];
try {
  rows.push(await measure("1h", "1h"));
  for (const every of ["250ms", "1s", "4s", "1min", "10min"]) rows.push(await measure(every));
} finally {
  await rm(outputDirectory, { recursive: true });
}
console.table(rows);
