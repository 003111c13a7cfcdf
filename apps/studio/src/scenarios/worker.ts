// The entry of the worker that runs scenarios, apart from the simulation on the canvas.

import { failureOf } from "../server.ts";
import "../no-eval.ts";
import { type Scenario, seedOf } from "@ambience/manifest-model";
import type { BuildRequest } from "@ambience/studio-api";
import {
  type Candidate,
  type Comparison,
  comparePlacements,
  runTrial,
  type Trial,
} from "@ambience/wasm-node";
import { expose } from "comlink";
import { loadImages } from "../run/worker/images.ts";
import { memories } from "../run/worker/memories.ts";
import { build } from "../server.ts";

/** Says what is being done now. */
type Tell = (activity: string) => void;

export interface TestOrder {
  deployment: string;
  devices: string[];
  scenarios: Scenario[];
}

/** Throws for a failure that is not the project's. Ending the worker hangs up, which cancels it. */
async function buildOrThrow(request: BuildRequest, tell: Tell) {
  const outcome = await build(request, (step) => tell(step.message));
  if (outcome.type === "failed" && outcome.message !== undefined) throw new Error(outcome.message);
  return outcome;
}

const runner = {
  async test(
    { deployment, devices, scenarios }: TestOrder,
    tell: Tell,
    onTrial: (file: string, trial: Trial) => unknown,
  ): Promise<void> {
    const built = await buildOrThrow(
      { sim: true, deployment, variant: { moves: [], devices } },
      tell,
    );
    if (built.type === "failed") throw new Error(failureOf(built));
    const bench = { plan: built.plan, images: await loadImages(built.images), memories };
    for (const scenario of scenarios) {
      tell(`Simulating ${scenario.file}`);
      await onTrial(scenario.file, await runTrial(scenario, { ...bench, seed: seedOf(scenario) }));
    }
  },

  async compare(
    comparison: Comparison,
    tell: Tell,
    onCandidate: (candidate: Candidate) => unknown,
  ): Promise<void> {
    const { deployment } = comparison;
    const buildNext = (request: BuildRequest) =>
      buildOrThrow({ ...request, deployment }, tell).finally(() => tell("Simulating"));
    const candidates = comparePlacements(comparison, {
      memories,
      async buildSimulation(variant) {
        const built = await buildNext({ sim: true, variant });
        return built.type === "built" ? loadImages(built.images) : built.diagnostics;
      },
      buildBoards: async (variant, _, nodes) =>
        (await buildNext({ sim: false, variant, nodes })).diagnostics,
    });
    for await (const candidate of candidates) await onCandidate(candidate);
  },
};

export type Runner = typeof runner;
expose(runner);
