import { basename } from "node:path";
import { type BuildRequest, bytesByNode, ImageBuilder } from "@ambience/image-builder";
import { formatDiagnostic } from "@ambience/lidl-lang";
import {
  applyEdits,
  loadProject,
  type Manifest,
  moveEdits,
  movesTo,
  rollsOut,
  runsOn,
  type Scenario,
  type Seat,
  seedOf,
} from "@ambience/manifest-model";
import type { PlannedProject } from "@ambience/server/project";
import {
  BrokenProject,
  type Candidate,
  type Comparison,
  comparePlacements,
  countPlacements,
  describePlacement,
  formatCost,
  type Measure,
  measures,
  objectionTo,
  type Ranked,
  rank,
  requestsIn,
} from "@ambience/wasm-node";
import { planProject, report } from "../arguments/project.ts";
import type { BuildOptions } from "../building.ts";
import { interruptibly, ProjectFault } from "../exit.ts";
import { printJson, printProgress, printTable, showStatus } from "../output.ts";
import { loadScenarios } from "../scenarios/load.ts";

interface CompareOptions extends BuildOptions {
  move: string[];
  to?: string[];
  scenario?: string;
  by: Measure;
  request?: string;
  seed?: number;
  fit: boolean;
  apply?: boolean;
  json?: boolean;
}

export async function compare(dir: string | undefined, options: CompareOptions): Promise<void> {
  const project = await planProject(dir, options);
  const { files, deployment, plan } = project;
  const { manifest } = loadProject(files, { deployment });
  if (!manifest) throw new ProjectFault();
  const scenario = chooseScenario(project, options.scenario);
  const comparison = {
    files,
    deployment,
    scenario: scenario.file,
    instances: options.move,
    places: options.to ?? plan.nodes.map(({ name }) => name),
    seed: seedOf(scenario, options.seed),
    checksFit: options.fit,
  };
  const objection = objectionTo(comparison, manifest);
  if (objection) throw new Error(objection);

  const candidates = await tryAll(comparison, countPlacements(comparison, manifest), options);
  const { by, request } = options;
  const requests = requestsIn(candidates);
  if (request !== undefined && requests.length > 0 && !requests.includes(request)) {
    throw new Error(`No request was ${request}. --request takes one of: ${requests.join(", ")}.`);
  }
  const ranked = rank(candidates, by, request);
  if (options.json) {
    const placements = ranked.map((each) => asJson(each, manifest));
    printJson({ scenario: scenario.file, seed: comparison.seed, by, placements });
  } else {
    printRanking(ranked, manifest);
    console.log(`\n${scenario.file}, simulated with seed ${comparison.seed}, ranked by ${by}`);
  }

  const [best] = ranked;
  if (best?.verdict !== "passed") throw new ProjectFault(`No placement passes ${scenario.file}.`);
  if (options.apply) await apply(project, movesTo(best.placement, manifest));
}

/** Takes a scenario's path, its file's name, or that without the extension. */
function chooseScenario(project: PlannedProject, given: string | undefined): Scenario {
  const { scenarios, diagnostics } = loadScenarios(project, "sim");
  report(diagnostics);
  const runnable = scenarios.filter((each) => runsOn(each, "sim") && !rollsOut(each));
  if (runnable.length === 0) {
    throw new ProjectFault(
      `There is no scenario in tests/*.yaml to simulate under ${project.deployment}.`,
    );
  }
  const nameOf = (path: string) => basename(path).replace(/\.ya?ml$/, "");
  const [found, rival] = runnable.filter(({ file }) => nameOf(given ?? file) === nameOf(file));
  if (found && (given !== undefined || !rival)) return found;
  const names = runnable.map(({ file }) => nameOf(file)).join(", ");
  throw new Error(`Say which scenario to run. --scenario takes one of: ${names}.`);
}

async function tryAll(comparison: Comparison, total: number, { runner }: BuildOptions) {
  const builder = await ImageBuilder.open({ runner, onProgress: printProgress });
  const { files } = comparison;
  const candidates: Candidate[] = [];
  const show = (message: string) =>
    showStatus(`[placement ${Math.min(candidates.length + 1, total)}/${total}] ${message}`);
  const build = (request: Omit<BuildRequest, "files">) =>
    interruptibly((signal) =>
      builder.build({ ...request, files, signal, onProgress: ({ message }) => show(message) }),
    ).finally(() => show("Simulating"));
  const trying = comparePlacements(comparison, {
    async buildSimulation(_, plan) {
      const result = await build({ plan, sim: true });
      return result.ok ? bytesByNode(result.images) : result.diagnostics;
    },
    buildBoards: async (_, plan, nodes) => (await build({ plan, sim: false, nodes })).diagnostics,
  });
  try {
    for await (const candidate of trying) candidates.push(candidate);
    return candidates;
  } catch (error) {
    if (!(error instanceof BrokenProject)) throw error;
    showStatus("");
    console.error(error.message);
    throw new ProjectFault();
  } finally {
    showStatus("");
  }
}

const problemOf = (each: Ranked) => (each.verdict === "passed" ? each.doubt : each.problem);

function asJson(each: Ranked, manifest: Manifest) {
  const { placement, verdict, rank, costs } = each;
  return {
    in: Object.fromEntries(placement.map((seat) => [seat.instance, seat.in])),
    current: movesTo(placement, manifest).length === 0,
    verdict,
    ...(costs && {
      rank,
      latencyMicros: costs.latency ?? null,
      radioBytes: costs.radio,
      trafficBytes: costs.traffic,
      estimatedJoules: costs.energy,
    }),
    problem: problemOf(each),
  };
}

function printRanking(ranked: Ranked[], manifest: Manifest): void {
  const titleOf = ({ placement }: Ranked) =>
    describePlacement(placement) + (movesTo(placement, manifest).length === 0 ? " (current)" : "");
  printTable([
    ["RANK", "PLACEMENT", "LATENCY", "RADIO", "TRAFFIC", "ENERGY (ESTIMATE)"],
    ...ranked.map((each) => [
      String(each.rank ?? "-"),
      titleOf(each),
      ...(each.costs
        ? measures.map((measure) => formatCost(measure, each.costs?.[measure]))
        : [each.verdict]),
    ]),
  ]);
  const verbs = {
    passed: "passes, but its real image does not build",
    failed: "fails the scenario",
    infeasible: "is infeasible",
  };
  for (const each of ranked) {
    const problem = problemOf(each);
    if (!problem) continue;
    console.log(`\n${titleOf(each)} ${verbs[each.verdict]}:`);
    console.log(formatDiagnostic(problem).replace(/^/gm, "  "));
  }
}

async function apply({ folder, files, deployment }: PlannedProject, moves: Seat[]): Promise<void> {
  if (moves.length === 0) return printProgress(`${deployment} has the best placement already.`);
  const { current } = await folder.inspect(deployment);
  const conflict = new Error(`${deployment} changed meanwhile, so it is left alone.`);
  if (!current || current.text !== files.get(deployment)) throw conflict;
  const text = applyEdits(current.text, moveEdits(moves));
  const { saved } = await folder.save({ path: deployment, text, base: current.revision });
  if (!saved) throw conflict;
  printProgress(`${deployment} now has ${describePlacement(moves)}.`);
}
