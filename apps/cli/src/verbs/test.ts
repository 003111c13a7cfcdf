import type { Keyring } from "@ambience/caplets";
import { type BuiltImage, bytesByNode } from "@ambience/image-builder";
import type { Diagnostic } from "@ambience/lidl-lang";
import { checkLive, LiveCluster } from "@ambience/live-cluster";
import {
  type Plan,
  planUnder,
  rollsOut,
  runsOn,
  type Scenario,
  seedOf,
} from "@ambience/manifest-model";
import { liveSite, type Site, simulatedSite } from "@ambience/rollout";
import {
  type Cluster,
  type Figures,
  keptLogLines,
  type NodeEvent,
  needsSimulator,
  runScenario,
  startMetered,
  stopwatch,
  watchLive,
  watchSimulation,
} from "@ambience/wasm-node";
import { planProject, printProblems, report } from "../arguments/project.ts";
import { type BuildOptions, buildImages, keyringOf } from "../building.ts";
import { interruptibly, ProjectFault } from "../exit.ts";
import { formatCrash, formatEvent, printProgress } from "../output.ts";
import { loadScenarios } from "../scenarios/load.ts";
import { PerfettoFile } from "../scenarios/perfetto.ts";
import { prepareRollouts, ScenarioRollouts } from "../scenarios/rollouts.ts";
import { TraceFile } from "../scenarios/trace.ts";
import { staleBoards } from "../stale-boards.ts";

interface TestOptions extends BuildOptions {
  on: "sim" | "live";
  seed?: number;
  trace?: string;
  perfetto?: string;
}

interface Bench extends Pick<TestOptions, "on"> {
  seed: number;
  plan: Plan;
  folder: string;
  built: BuiltImage[];
  /** A simulation makes its own. */
  keyring(): Promise<Keyring>;
  /** If the scenario has any. */
  rollouts?: ScenarioRollouts;
  trace: TraceFile | undefined;
  perfetto: PerfettoFile | undefined;
}

export async function test(dir: string | undefined, options: TestOptions): Promise<void> {
  const { on } = options;
  const seedFor = (scenario?: Scenario) => seedOf(scenario, options.seed);
  const project = await planProject(dir, options);
  const { deployment } = project;
  const { scenarios: all, skipped, diagnostics, plan } = loadScenarios(project, on);
  const scenarios = all.filter((each) => runsOn(each, on));
  const cannotRunLive = () => [
    ...checkLive(plan),
    ...scenarios.flatMap((each) => needsSimulator(each) ?? []),
  ];
  report([...diagnostics, ...(on === "live" ? cannotRunLive() : [])]);
  for (const { file } of all.filter((each) => !scenarios.includes(each))) {
    console.log(`skip ${file}: it is not for --on ${on}`);
  }
  for (const file of skipped) console.log(`skip ${file}: it is not for ${deployment}`);
  if (scenarios.length === 0) {
    throw new ProjectFault(`There is no scenario in tests/*.yaml to run under ${deployment}.`);
  }

  const building = { ...options, sim: on === "sim" };
  const built = await buildImages({ ...project, plan }, building);
  const run = { deployment, on, ...(on === "sim" && { seed: seedFor() }) };
  const trace = options.trace === undefined ? undefined : new TraceFile(options.trace, run);
  const perfetto = options.perfetto === undefined ? undefined : new PerfettoFile(options.perfetto);
  const folder = project.folder.root;
  const bench = { on, plan, folder, built, keyring: () => keyringOf(project), trace, perfetto };
  let failed = 0;
  for (const scenario of scenarios) {
    const prepared = rollsOut(scenario)
      ? await prepareRollouts({ ...project, plan }, scenario, building)
      : undefined;
    const own = prepared && { built: prepared.first, rollouts: new ScenarioRollouts(prepared) };
    if (!(await passes(scenario, { ...bench, ...own, seed: seedFor(scenario) }))) failed++;
  }
  trace?.close();
  perfetto?.close();

  const seeds = [...new Set(scenarios.map(seedFor))].join(" and ");
  const where = on === "sim" ? `simulated, seed ${seeds}` : "live";
  console.log(`${scenarios.length - failed} passed, ${failed} failed (${where})`);
  if (failed > 0) throw new ProjectFault();
}

/** Prints the verdict and, for a failure, the last of the logs; for a pass, any crashes. */
async function passes(scenario: Scenario, bench: Bench): Promise<boolean> {
  const { file } = scenario;
  const logs: string[] = [];
  const crashes = new Set<string>();
  bench.trace?.write({
    type: "scenario",
    file,
    ...(scenario.seed !== undefined && bench.on === "sim" && { seed: bench.seed }),
  });
  const failure = await runOnFreshCluster(scenario, bench, (event) => {
    // Those two come only with --perfetto, which must not change the trace.
    if (event.type !== "payload" && event.type !== "sent") bench.trace?.write(event);
    bench.rollouts?.notice(event);
    if (event.type === "crashed") crashes.add(formatCrash(event));
    const line = formatEvent(event);
    if (line !== undefined && logs.push(line) > keptLogLines) logs.shift();
  });
  bench.trace?.write({ type: "verdict", file, passed: !failure });
  console.log(`${failure ? "FAIL" : "ok  "} ${file}`);
  for (const summary of bench.rollouts?.summaries ?? []) console.log(`     ${summary}`);
  if (failure) printProblems([failure]);
  // A scenario may mean to crash a group, but a crash that it missed must not go unseen.
  for (const line of failure ? logs : crashes) console.error(`  ${line}`);
  return !failure;
}

async function runOnFreshCluster(
  scenario: Scenario,
  { on, seed, plan, folder, built, keyring, rollouts, trace, perfetto }: Bench,
  tell: (event: NodeEvent) => void,
): Promise<Diagnostic | undefined> {
  const images = bytesByNode(built);
  const runOn = (cluster: Cluster, site: Site, figures?: () => Figures) =>
    runScenario(trace?.watch(cluster) ?? cluster, scenario, figures, rollouts?.on(site));
  const recording = perfetto?.record(scenario.file, plan);
  const telling = <T extends { onEvent: typeof tell }>(watch: T | undefined) => ({
    ...watch,
    onEvent(event: NodeEvent) {
      watch?.onEvent(event);
      tell(event);
    },
  });
  if (on === "sim") {
    const listeners = telling(recording && watchSimulation(recording));
    const options = { plan: planUnder(scenario, plan), images, seed, ...listeners };
    const { simulation, figures } = await startMetered(options);
    const site = simulatedSite(simulation, (next) => planUnder(scenario, next));
    return runOn(simulation, site, figures).finally(() => simulation.stop());
  }
  const listeners = telling(recording && watchLive(plan, recording, stopwatch()));
  const live = {
    plan,
    folder,
    images,
    keyring: await keyring(),
    trace: trace !== undefined,
    onProgress: printProgress,
    ...listeners,
  };
  return interruptibly(async (signal) => {
    const cluster = await LiveCluster.start({ ...live, signal });
    try {
      // A verdict on some earlier image would say nothing of the project.
      report(await staleBoards(cluster, plan, built));
      return await runOn(cluster, liveSite(cluster));
    } finally {
      await cluster.stop();
    }
  });
}
