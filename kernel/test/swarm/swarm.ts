// One seed: a deployment, a schedule of calls and faults, and what must hold afterwards.

import { platforms } from "@ambience/manifest-model";
import { type Deployment, drawDeployment, drawSleepers, manifestOf } from "./deployment.ts";
import { Dice } from "./dice.ts";
import { drawRelease, giveEveryNode, hasReleases, targetOf, withReplacements } from "./releases.ts";
import { clients, drawSchedule, oneCall, type Step } from "./schedule.ts";
import { Trial, type Verdict } from "./trial.ts";
import type { Built, Workbench } from "./workbench.ts";

const SECOND = 1_000_000;
/** Longer than any deadline of a schedule, and any back-off after it. */
const CALLS_END = 7 * SECOND;
/** A server remembers a call for 60 s after its deadline, which is 30 s away at most. */
const RECORDS_END = 91 * SECOND;

export interface SeedResult {
  /** Each starts with the name of the rule that was broken. */
  problems: string[];
  verdicts: Verdict[];
  trace: string;
}

const hasSleepers = (seed: number) => seed % 4 === 0;

export function describeFailure(seed: number, problems: string[]): string {
  const shown = problems.slice(0, 5).map((problem) => `  ${problem}\n`);
  return `Seed ${seed} failed:\n${shown.join("")}Replay it with: npm run swarm -- --replay ${seed}`;
}

export async function runSeed(
  bench: Workbench,
  seed: number,
  log?: (line: string) => void,
): Promise<SeedResult> {
  const deployment = drawDeployment(new Dice(seed, 1));
  if (hasSleepers(seed))
    drawSleepers(new Dice(seed, 3), deployment, () => bench.canPlan(deployment));
  log?.(manifestOf(deployment));
  let schedule = drawSchedule(new Dice(seed, 2), deployment);
  const built = await bench.build(deployment, hasReleases(seed));
  const releases = [built];
  if (hasReleases(seed)) {
    releases.push(await drawRelease(new Dice(seed, 3), bench, deployment));
    schedule = withReplacements(new Dice(seed, 4), schedule, deployment);
  }
  try {
    const trial = await Trial.start(built, seed, log);
    // A kernel that has adopted holds its table in its heap, with a few records for the next time.
    for (const release of releases.toReversed()) {
      if (hasReleases(seed)) await giveEveryNode(trial.simulation, release);
    }
    const before = await trial.heaps();
    for (const step of schedule) {
      log?.(`${trial.simulation.micros} ${JSON.stringify(step)}`);
      await take(trial, step, releases);
    }
    if (hasReleases(seed)) await giveEveryNode(trial.simulation, built);
    const problems = [
      ...(await recoveryProblems(trial, deployment)),
      ...(await leakProblems(trial, before)),
      ...callProblems(trial, schedule),
      ...crashProblems(trial, deployment, schedule),
    ];
    return { problems, verdicts: [...trial.verdicts.values()], trace: trial.trace };
  } catch (error) {
    // Such as a trap in a kernel.
    return { problems: [`exception: ${(error as Error).stack}`], verdicts: [], trace: "" };
  }
}

async function take(trial: Trial, step: Step, releases: Built[]): Promise<void> {
  if ("send" in step) trial.send(step.send, step.batch);
  else if ("crash" in step) trial.crash(step.crash, step.how);
  else if ("restart" in step) await trial.simulation.restart(step.restart);
  else if ("cut" in step) await trial.simulation.cut(step.cut);
  else if ("heal" in step) await trial.simulation.heal(step.heal);
  else if ("waitMicros" in step) await trial.wait(step.waitMicros);
  else {
    const target = targetOf(releases[step.release] as Built, step.replace);
    await trial.simulation.beginReplace(step.replace, target);
  }
}

/** Cuts, crashes and restarts stop. Loss, duplication and jitter go on. */
async function recoveryProblems(trial: Trial, { networks }: Deployment): Promise<string[]> {
  for (const network of Object.keys(networks)) await trial.simulation.heal(network);
  await trial.wait(CALLS_END);
  const open = trial.calls - trial.verdicts.size;
  const problems = open > 0 ? [`deadline: ${open} calls outlived theirs`] : [];
  const probes = clients.flatMap((client) =>
    [false, true].map((to_second) => ({
      name: `${client}'s ${to_second ? "second" : "first"} server`,
      verdicts: trial.send(client, { ...oneCall, to_second, within_ms: 30_000 }),
    })),
  );
  await trial.wait(32 * SECOND);
  for (const { name, verdicts } of probes) {
    if (verdicts[0] !== "right") problems.push(`recovery: a call to ${name} gave ${verdicts[0]}`);
  }
  return problems;
}

async function leakProblems(trial: Trial, before: Map<string, number>): Promise<string[]> {
  await trial.wait(RECORDS_END);
  return [...(await trial.heaps())].flatMap(([name, bytes]) => {
    const excess = bytes - (before.get(name) ?? 0) - trial.allowanceOf(name);
    return excess > 0 ? [`leak: ${name} holds ${excess} bytes too many`] : [];
  });
}

function callProblems(trial: Trial, schedule: Step[]): string[] {
  const hasReplaced = schedule.some((step) => "replace" in step);
  const hasCrashed =
    hasReplaced || trial.crashes.length > 0 || schedule.some((step) => "restart" in step);
  const possible = ["right", "unknown", "timeout", "busy", "too_large", hasCrashed && "crashed"];
  // A client may be sent to a node that does not have its server yet.
  if (hasReplaced) possible.push("incompatible");
  const problems = trial.garbled.map((id) => `answers: the arguments of call ${id} were changed`);
  for (const [id, runs] of trial.runs) {
    if (runs > 1) problems.push(`at most once: call ${id} ran ${runs} times`);
  }
  for (const [id, verdict] of trial.verdicts) {
    if (!possible.includes(verdict)) problems.push(`answers: call ${id} gave ${verdict}`);
    const wasRefused = verdict === "busy" || verdict === "incompatible";
    if (wasRefused && trial.runs.has(id)) problems.push(`${verdict}: call ${id} ran even so`);
  }
  return problems;
}

function crashProblems(trial: Trial, { places, nodes }: Deployment, schedule: Step[]): string[] {
  const told = schedule.flatMap((step) => ("crash" in step ? [places[step.crash]] : []));
  // One large message can leave a board's group no room to go on. Another group's flood must not.
  const hasLarge = schedule.some(
    (step) => "send" in step && Math.max(step.batch.size, step.batch.reply_size) > 2000,
  );
  const hasFlood = schedule.some(
    (step) =>
      "send" in step && step.send === "alpha" && !step.batch.to_second && step.batch.count >= 50,
  );
  const isBoard = (node: string) =>
    platforms.some(({ name, memory }) => name === nodes[node]?.platform && memory);
  return trial.crashes.flatMap(({ node, group, reason }) => {
    // Direct calls are never `busy`, so their client holds a whole flood's results itself.
    const floodsItself = hasFlood && group === places.alpha && group === places.east;
    if ((hasLarge || floodsItself) && isBoard(node) && reason.includes("out of memory")) return [];
    const index = told.indexOf(group);
    if (index < 0) return [`isolation: group ${group} crashed unasked: ${reason}`];
    told.splice(index, 1);
    return [];
  });
}
