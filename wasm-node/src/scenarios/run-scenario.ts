import { type Diagnostic, formatValue, ValueError, valuesEqual } from "@ambience/lidl-lang";
import {
  formatDuration,
  type MeterStep,
  type RolloutStep,
  type Scenario,
  type ScenarioStep,
} from "@ambience/manifest-model";
import type { CallOutcome, Cluster } from "../cluster.ts";
import type { Figures } from "../observing/meter.ts";
import { breachOf, Gauges } from "./measures.ts";

type CallStep = Extract<ScenarioStep, { type: "call" }>;
type TwinStep = Extract<ScenarioStep, { device: string }>;
/** Says why the step fails, if it does. */
type RollOut = (step: RolloutStep) => Promise<string | undefined>;

/** A `press` holds the button this long, with as long before it, for a client to start, and after. */
const PRESS_MICROS = 100_000;
/** How often the end of a scenario looks whether its calls in the background have ended. */
const LINGER_MICROS = 10_000;

const isMeterStep = (step: ScenarioStep) =>
  step.type === "traffic" || step.type === "energy" || step.type === "reset";

/** What the step does that a live cluster cannot. */
function simulatedPart(step: ScenarioStep): string | undefined {
  if ("device" in step) {
    return `works the simulated twin of ${step.device}, and a live cluster has none`;
  }
  if (isMeterStep(step)) return "needs the simulator's meters, and a live cluster has none";
  if ("at" in step && step.at) return "takes 'at' only in the simulator";
  const isPower = step.type === "power-off" || step.type === "power-on";
  if (isPower || step.type === "degrade") return "works only in the simulator";
  if (step.type === "restart" && step.background)
    return "is in the background only in the simulator";
  return undefined;
}

/** The error for running the scenario live, if it has a step that only the simulator can take. */
export function needsSimulator({ steps, links = [] }: Scenario): Diagnostic | undefined {
  const step = steps.find(simulatedPart);
  const otherwise = step && "device" in step ? ", or use 'call'" : "";
  const location = step?.location ?? links.find((link) => link.location)?.location;
  return (
    location && {
      ...location,
      severity: "error",
      code: "simulator-only",
      message: step
        ? `'${step.type}' ${simulatedPart(step)}`
        : "only the simulator can fix a network's conditions",
      hint: `put 'on: sim' beside 'steps' to skip this scenario when live${otherwise}`,
    }
  );
}

/**
 * Runs the steps in order. Gives the first that fails, located, or nothing if all pass. A simulation
 * is to be started with `startMetered`, on `planUnder` the scenario.
 */
export async function runScenario(
  cluster: Cluster,
  scenario: Scenario,
  figures: () => Figures = unmetered,
  rollOut: RollOut = cannotRollOut,
): Promise<Diagnostic | undefined> {
  const refusal = !cluster.twins && needsSimulator(scenario);
  if (refusal) return refusal;
  const gauges = new Gauges(figures);
  let failure: Diagnostic | undefined;
  const run = async (step: ScenarioStep) => {
    const message = isMeterStep(step) ? gauges.take(step) : await runStep(cluster, step, rollOut);
    if (message === undefined) return;
    failure ??= { ...step.location, severity: "error", code: "step-failed", message };
  };
  const background: Promise<void>[] = [];
  let open = 0;
  for (const step of scenario.steps) {
    if (step.background) {
      open++;
      const running = run(step).finally(() => open--);
      // If it rejects, that is heard below.
      running.catch(() => {});
      background.push(running);
    } else {
      await run(step);
    }
    if (failure) return failure;
  }
  while (open > 0) await cluster.wait(LINGER_MICROS);
  await Promise.all(background);
  return failure;
}

const cannotRollOut: RollOut = async () => "only `ambience test` can roll out";

function unmetered(): never {
  throw new Error("This scenario reads meters, and the simulation was started without them.");
}

async function runStep(
  cluster: Cluster,
  step: Exclude<ScenarioStep, MeterStep>,
  rollOut: RollOut,
): Promise<string | undefined> {
  if (step.type === "rollout") return rollOut(step);
  if (step.type === "plan") return step.unmet;
  if (step.type === "call") return runCalls(cluster, step);
  if ("device" in step) return runTwinStep(cluster, step);
  const { location: _, background, ...action } = step;
  if (action.type === "wait") await cluster.wait(action.micros);
  else if (action.type === "restart" && !background) await cluster.restart(action.node);
  else if (action.type === "crash") await cluster.crash(action.group);
  else if ((action.type === "cut" || action.type === "heal") && !action.at)
    await cluster[action.type](action.network);
  else cluster.inject?.(action);
  return undefined;
}

async function runTwinStep(cluster: Cluster, step: TwinStep): Promise<string | undefined> {
  const { twins } = cluster;
  const { device } = step;
  if (step.type === "check") {
    const output = twins?.outputOf(device) ?? "nothing";
    if (valuesEqual(output, step.expect)) return undefined;
    return `${device} shows ${formatValue(output)}, expected ${formatValue(step.expect)}`;
  }
  if (step.type === "press") {
    for (const isDown of [false, true, false]) {
      twins?.set(device, isDown);
      await cluster.wait(PRESS_MICROS);
    }
    return undefined;
  }
  try {
    twins?.set(device, step.to);
    return undefined;
  } catch (error) {
    if (!(error instanceof ValueError)) throw error;
    return `${device} cannot be set to ${formatValue(step.to)}: ${error.message}`;
  }
}

async function runCalls(cluster: Cluster, step: CallStep): Promise<string | undefined> {
  for (let round = 1; round <= step.repeat; round++) {
    const outcome = await ((step.background && cluster.begin?.(step)) || cluster.call(step));
    const client = step.as ? ` as ${step.as}` : "";
    const which = step.repeat > 1 ? ` (call ${round} of ${step.repeat})` : "";
    const call = `${step.instance}.${step.procedure}${client}${which}`;
    if (!isExpected(step, outcome)) {
      const got = outcome.ok ? formatValue(outcome.value) : `error ${outcome.error}`;
      return `${call} gave ${got}, expected ${expectation(step)}`;
    }
    const breach = step.bounds && breachOf(outcome.micros, step.bounds, formatDuration);
    if (breach) return `${call} took ${breach}`;
  }
  return undefined;
}

function isExpected(step: CallStep, outcome: CallOutcome): boolean {
  if (!outcome.ok) return outcome.error === step.error;
  if (step.error !== undefined) return false;
  return step.expect === undefined || valuesEqual(outcome.value, step.expect);
}

function expectation(step: CallStep): string {
  if (step.error !== undefined) return `error ${step.error}`;
  return step.expect === undefined ? "success" : formatValue(step.expect);
}
