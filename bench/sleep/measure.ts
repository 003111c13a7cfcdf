// Latency against battery life in the orchard. It is all virtual time, so the machine does not matter.

import { ok, strictEqual } from "node:assert";
import { startMetered } from "@ambience/wasm-node";
import { buildProject, edited, readProject } from "../harness/project.ts";
import type { Figure, Suite } from "../harness/suite.ts";

const CALLS = 100;
const MEAN_GAP_MICROS = 900e6;
const GOLDEN_RATIO = (1 + Math.sqrt(5)) / 2;

async function figuresOf(label: string, sleep: string, outputDirectory: string): Promise<Figure[]> {
  const orchard = await readProject("examples/orchard");
  const files = edited(orchard, "deployment.yaml", /sleep: .*/, `sleep: ${sleep}`);
  const { plan, images } = await buildProject(files, { sim: true, outputDirectory });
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
  strictEqual(waits.filter(Number.isFinite).length, CALLS, "A call failed.");
  ok(tree?.batteryHours);
  return [
    { label: `${label}: a call`, unit: "s", values: waits },
    { label: `${label}: battery life`, unit: "days", values: [tree.batteryHours / 24] },
  ];
}

export const measure: Suite = async (scratch) => {
  const figures = await figuresOf("Always awake", "{ every: 1h, awake: 1h }", scratch);
  for (const every of ["250ms", "1s", "4s", "1min", "10min"]) {
    figures.push(
      ...(await figuresOf(`Every ${every}`, `{ every: ${every}, awake: 50ms }`, scratch)),
    );
  }
  return { figures };
};
