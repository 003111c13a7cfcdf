import { type Diagnostic, formatValue, valuesEqual } from "@ambience/lidl-lang";
import type { Scenario, ScenarioStep } from "@ambience/manifest-model";
import type { CallOutcome, Cluster } from "./cluster.ts";

type CallStep = Extract<ScenarioStep, { type: "call" }>;

/** Runs the steps in order. Gives the first that fails, located, or nothing if all pass. */
export async function runScenario(
  cluster: Cluster,
  scenario: Scenario,
): Promise<Diagnostic | undefined> {
  for (const step of scenario.steps) {
    const message = await runStep(cluster, step);
    if (message !== undefined) {
      return { ...step.location, severity: "error", code: "step-failed", message };
    }
  }
  return undefined;
}

async function runStep(cluster: Cluster, step: ScenarioStep): Promise<string | undefined> {
  if (step.type === "call") return runCalls(cluster, step);
  if (step.type === "wait") await cluster.wait(step.micros);
  else if (step.type === "restart") await cluster.restart(step.node);
  else await cluster[step.type](step.network);
  return undefined;
}

async function runCalls(cluster: Cluster, step: CallStep): Promise<string | undefined> {
  for (let round = 1; round <= step.repeat; round++) {
    const outcome = await cluster.call(step);
    if (!isExpected(step, outcome)) {
      const which = step.repeat > 1 ? ` (call ${round} of ${step.repeat})` : "";
      const got = outcome.ok ? formatValue(outcome.value) : `error ${outcome.error}`;
      return `${step.instance}.${step.procedure}${which} gave ${got}, expected ${expectation(step)}`;
    }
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
