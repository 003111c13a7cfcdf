// One scenario under each placement of some instances. The caller supplies the compiler.

import { type Diagnostic, formatDiagnostic, isError } from "@ambience/lidl-lang";
import {
  extraDevices,
  loadProject,
  loadScenario,
  loadSuite,
  loadVariant,
  movesTo,
  type Plan,
  type ProjectFiles,
  scenariosOf,
  seedOf,
  type Variant,
} from "@ambience/manifest-model";
import type { MemoryPool } from "../host/memory-pool.ts";
import { runTrial, type Trial } from "../scenarios/trial.ts";
import { type Choice, objectionTo, type Placement, placementsOf } from "./placements.ts";

export interface Comparison extends Choice {
  files: ProjectFiles;
  deployment: string;
  /** Such as `tests/morning.yaml`. */
  scenario: string;
  seed?: number;
  /** Whether to build the real image of each board that holds a chosen instance. */
  checksFit: boolean;
}

export interface Laboratory {
  /** Gives the simulator's images by node, or the errors. `plan` is the variant's. */
  buildSimulation(variant: Variant, plan: Plan): Promise<Map<string, Uint8Array> | Diagnostic[]>;
  /** Gives the problems of building these nodes' real images. */
  buildBoards(variant: Variant, plan: Plan, nodes: string[]): Promise<Diagnostic[]>;
  memories?: MemoryPool;
}

type Outcome =
  /** `doubt` says why a real image could not be built, though not for its size. */
  | { verdict: "passed"; trial: Trial; doubt?: Diagnostic }
  | { verdict: "failed"; trial: Trial; problem: Diagnostic }
  | { verdict: "infeasible"; problem: Diagnostic };

export type Candidate = { placement: Placement } & Outcome;

/** The project is at fault wherever its instances are, so nothing can be compared. */
export class BrokenProject extends Error {
  constructor(problem: Diagnostic) {
    super(formatDiagnostic(problem));
  }
}

const sizeErrors = ["image-too-big", "group-too-big"];

/** Yields the present placement first. To stop it, stop asking. */
export async function* comparePlacements(
  comparison: Comparison,
  laboratory: Laboratory,
): AsyncGenerator<Candidate> {
  const { files, deployment } = comparison;
  const { manifest, plan, diagnostics } = loadProject(files, { deployment });
  if (!manifest || !plan) throw new BrokenProject(firstError(diagnostics));
  const objection = objectionTo(comparison, manifest);
  if (objection) throw new Error(objection);
  // Those of every scenario, so that the images are the ones that `ambience test` would run.
  const scenarios = scenariosOf(loadSuite(files, deployment, plan), "sim");
  if (!scenarios.some(({ file }) => file === comparison.scenario)) {
    throw new Error(`${comparison.scenario} does not run in the simulator under ${deployment}.`);
  }

  for (const placement of placementsOf(comparison, manifest)) {
    const moves = movesTo(placement, manifest);
    const moved = loadVariant(files, deployment, { moves, devices: [] });
    const outcome = moved.plan
      ? await tryVariant(
          { moves, devices: extraDevices(scenarios, moved.plan) },
          comparison,
          laboratory,
        )
      : infeasible(moved.diagnostics);
    yield { placement, ...outcome };
  }
}

async function tryVariant(
  variant: Variant,
  comparison: Comparison,
  laboratory: Laboratory,
): Promise<Outcome> {
  const { files, deployment, scenario: file } = comparison;
  const { plan, diagnostics } = loadVariant(files, deployment, variant);
  if (!plan) return infeasible(diagnostics);
  // A step may name a group that has gone with the move.
  const { scenario, ...loaded } = loadScenario(file, files.get(file) ?? "", plan, deployment);
  if (!scenario) return infeasible(loaded.diagnostics);

  const images = await laboratory.buildSimulation(variant, plan);
  if (Array.isArray(images)) {
    const problem = firstError(images);
    if (variant.moves.length === 0 && problem.file !== deployment) throw new BrokenProject(problem);
    return infeasible(images);
  }

  const boards = comparison.checksFit ? boardsHolding(comparison.instances, plan) : [];
  const problems = boards.length > 0 ? await laboratory.buildBoards(variant, plan, boards) : [];
  const misfits = problems.filter(({ code }) => sizeErrors.includes(code));
  if (misfits.length > 0) return infeasible(misfits);

  const seed = seedOf(scenario, comparison.seed);
  const trial = await runTrial(scenario, { plan, images, seed, memories: laboratory.memories });
  return trial.failure
    ? { verdict: "failed", trial, problem: trial.failure }
    : { verdict: "passed", trial, doubt: problems.find(isError) };
}

function boardsHolding(instances: string[], plan: Plan): string[] {
  const hosts = plan.instances.flatMap(({ name, node }) => (instances.includes(name) ? node : []));
  return plan.nodes.flatMap(({ name, platform }) =>
    platform.memory && hosts.includes(name) ? name : [],
  );
}

function firstError(diagnostics: Diagnostic[]): Diagnostic {
  const error = diagnostics.find(isError);
  if (!error) throw new Error("A placement was refused, and no reason was given.");
  return error;
}

function infeasible(diagnostics: Diagnostic[]): Outcome {
  return { verdict: "infeasible", problem: firstError(diagnostics) };
}
