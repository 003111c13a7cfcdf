// The `rollout` steps of scenarios: their images, which are built before any cluster starts, and their runs.

import type { BuiltImage } from "@ambience/image-builder";
import type { Diagnostic } from "@ambience/lidl-lang";
import {
  extraDevices,
  loadProject,
  type RolloutStep,
  type Scenario,
} from "@ambience/manifest-model";
import {
  buildRollout,
  type Design,
  judgeRollout,
  type NodeImage,
  Rehearsal,
  type Rollout,
  runningImage,
  type Site,
  SteadyCalls,
} from "@ambience/rollout";
import type { PlannedProject } from "@ambience/server/project";
import type { NodeEvent } from "@ambience/wasm-node";
import { printProblems } from "../arguments/project.ts";
import { type BuildOptions, openBuilder } from "../building.ts";
import { interruptibly, ProjectFault } from "../exit.ts";

export interface PreparedRollouts {
  byStep: Map<RolloutStep, Rollout>;
  /** What the cluster starts with. */
  first: BuiltImage[];
  /** Those, and all that follow. */
  images: NodeImage[];
}

/** For one scenario. It also builds the images to start from, as only `replaceable` ones will do. */
export async function prepareRollouts(
  project: PlannedProject,
  scenario: Scenario,
  options: BuildOptions & { sim: boolean },
): Promise<PreparedRollouts> {
  const build = await openBuilder(project, { ...options, replaceable: true });
  return interruptibly(async (signal) => {
    const { plan, files } = project;
    const first = succeeded(await build({ plan, files, signal })).images;
    const prepared: PreparedRollouts = { byStep: new Map(), first, images: [...first] };
    let from = running({ plan, files }, first);
    for (const step of scenario.steps.filter((each) => each.type === "rollout")) {
      const to = designOf(project, step.deployment, scenario);
      const built = succeeded(
        await buildRollout({
          from,
          to,
          // Here the tabs run under Node.js, and the boards in a simulator or an emulator.
          unattended: [],
          flashable: [from, to].flatMap((each) => each.plan.nodes.map(({ name }) => name)),
          build: (request) => build({ ...request, signal }),
        }),
      );
      prepared.byStep.set(step, built.rollout);
      prepared.images.push(...built.release, ...built.bridges);
      if (step.ends === "finished") from = running(to, built.release);
    }
    return prepared;
  });
}

function succeeded<Result extends { ok: boolean; diagnostics: Diagnostic[] }>(result: Result) {
  if (result.ok) return result as Extract<Result, { ok: true }>;
  printProblems(result.diagnostics);
  throw new ProjectFault();
}

function running(design: Design, images: NodeImage[]) {
  return { ...design, images: new Map(images.map((image) => [image.node, runningImage(image)])) };
}

/** With the boards' own devices that only the scenario uses. */
function designOf({ files }: PlannedProject, deployment: string, scenario: Scenario): Design {
  const drawn = loadProject(files, { deployment });
  const devices = drawn.plan ? extraDevices([scenario], drawn.plan) : [];
  const { plan, diagnostics } = loadProject(files, { deployment, devices });
  if (plan) return { plan, files };
  printProblems(diagnostics);
  throw new ProjectFault();
}

/** Runs one scenario's steps on one cluster, whose events it must `notice`. */
export class ScenarioRollouts {
  /** A line for each rollout so far. */
  readonly summaries: string[] = [];
  readonly #prepared: PreparedRollouts;
  #rehearsal: Rehearsal | undefined;

  constructor(prepared: PreparedRollouts) {
    this.#prepared = prepared;
  }

  notice(event: NodeEvent): void {
    this.#rehearsal?.notice(event);
  }

  /** Gives what `runScenario` takes. */
  on(site: Site): (step: RolloutStep) => Promise<string | undefined> {
    const rehearsal = new Rehearsal(site, this.#prepared.images);
    this.#rehearsal = rehearsal;
    return async (step) => {
      const { during } = step;
      const rollout = this.#prepared.byStep.get(step);
      if (!rollout) throw new Error(`The rollout to ${step.deployment} has not been built.`);
      const calls = during && new SteadyCalls(site, during.everyMicros, () => during);
      const journal = await rehearsal.run(rollout, calls);
      const { summary, flaw } = judgeRollout(step, journal, (await calls?.finish()) ?? []);
      this.summaries.push(summary);
      return flaw;
    };
  }
}
