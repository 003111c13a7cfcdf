// A project's scenarios, taken together.

import type { Plan } from "../plan/types.ts";
import { scenarioFiles } from "../project/files.ts";
import type { ProjectFiles } from "../project/types.ts";
import { devicesIn } from "./device-steps.ts";
import { type LoadedScenario, loadScenario } from "./scenario.ts";
import type { Scenario } from "./types.ts";

/** Each file of `tests/`, in name order. */
export type Suite = (LoadedScenario & { file: string })[];

export function loadSuite(files: ProjectFiles, deployment: string, plan: Plan): Suite {
  return scenarioFiles(files).map((file) => ({
    file,
    ...loadScenario(file, files.get(file) ?? "", plan, deployment, files),
  }));
}

export const runsOn = (scenario: Scenario, on: Scenario["on"]) => (scenario.on ?? on) === on;

/** Only `ambience test` runs such a scenario, as it needs images of its own. */
export const rollsOut = ({ steps }: Scenario) => steps.some(({ type }) => type === "rollout");

/** Without `on`, all that are right and are meant for this deployment. With it, none that rolls out. */
export function scenariosOf(suite: Suite, on?: Scenario["on"]): Scenario[] {
  return suite.flatMap(({ scenario }) =>
    scenario && (!on || (runsOn(scenario, on) && !rollsOut(scenario))) ? scenario : [],
  );
}

export const seedOf = (scenario?: Scenario, chosen?: number) => chosen ?? scenario?.seed ?? 1;

/** The boards' own devices that only scenarios use, and that their images must therefore gain. */
export function extraDevices(scenarios: Scenario[], { instances }: Plan): string[] {
  const used = new Set(scenarios.flatMap(devicesIn));
  return [...used].filter((device) => !instances.some(({ name }) => name === device));
}
