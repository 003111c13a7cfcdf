// How often the camera trap is right. Its constants were chosen on scenes 1 to 20, so these are others.

import type { Value } from "@ambience/lidl-lang";
import { animals, type Plan } from "@ambience/manifest-model";
import { Simulation } from "@ambience/wasm-node";
import { buildProject, readProject } from "../harness/project.ts";
import type { Suite } from "../harness/suite.ts";

const views = [...animals, "empty"];
const scenes = Array.from({ length: 100 }, (_, index) => 2001 + index);
const framesOfEach = 2;

/** A scene's number is in no image, so one build serves them all. */
function inScene(plan: Plan, scene: number): Plan {
  const instances = plan.instances.map((each) =>
    each.device?.scene === undefined ? each : { ...each, device: { ...each.device, scene } },
  );
  return { ...plan, instances };
}

async function verdictOn(simulation: Simulation, view: string): Promise<string> {
  const call = async (instance: string, procedure: string, given: Record<string, Value> = {}) => {
    const outcome = await simulation.call({ instance, procedure, with: given });
    if (!outcome.ok) throw new Error(`${instance}.${procedure} ended in ${outcome.error}`);
    return outcome.value;
  };
  simulation.twins.set("camera.camera", view);
  await simulation.wait(1_000_000);
  const outcome = await call("capture", "trigger");
  if (outcome !== "recorded") return String(outcome);
  const number = Number(await call("database", "count")) - 1;
  return ((await call("database", "read", { number })) as { animal: string }).animal;
}

export const measure: Suite = async (outputDirectory) => {
  const files = await readProject("examples/camera-trap");
  const { plan, images } = await buildProject(files, { sim: true, outputDirectory });
  const counts = new Map<string, number>();
  for (const scene of scenes) {
    const simulation = await Simulation.start({ plan: inScene(plan, scene), images, seed: scene });
    for (const view of views) {
      for (let frame = 0; frame < framesOfEach; frame++) {
        const label = `Frames of ${view}, with the verdict ${await verdictOn(simulation, view)}`;
        counts.set(label, (counts.get(label) ?? 0) + 1);
      }
    }
    await simulation.stop();
  }
  const figures = [...counts].map(([label, count]) => ({ label, values: [count] }));
  return { figures: figures.toSorted((a, b) => a.label.localeCompare(b.label)) };
};
