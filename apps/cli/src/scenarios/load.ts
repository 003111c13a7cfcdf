import { type Diagnostic, isError } from "@ambience/lidl-lang";
import {
  extraDevices,
  loadProject,
  loadSuite,
  type Plan,
  runsOn,
  type Scenario,
  scenariosOf,
} from "@ambience/manifest-model";
import type { PlannedProject } from "@ambience/server/project";

export interface ProjectScenarios {
  scenarios: Scenario[];
  /** Files whose `deployments` leave this one out. */
  skipped: string[];
  diagnostics: Diagnostic[];
  /** The project's, with any of the boards' own devices that only the scenarios use. */
  plan: Plan;
}

/** With `on`, a scenario that does not run there adds no device. */
export function loadScenarios(project: PlannedProject, on?: Scenario["on"]): ProjectScenarios {
  const { files, plan, deployment, unreadableScenarios } = project;
  const suite = loadSuite(files, deployment, plan);
  const running = scenariosOf(suite).filter((each) => !on || runsOn(each, on));
  const devices = extraDevices(running, plan);
  const widened = devices.length > 0 ? loadProject(files, { deployment, devices }) : undefined;
  const clashes = widened?.diagnostics.filter(isError) ?? [];
  return {
    scenarios: scenariosOf(suite),
    plan: widened?.plan ?? plan,
    skipped: suite.filter(({ skipped }) => skipped).map(({ file }) => file),
    diagnostics: [
      ...unreadableScenarios,
      ...suite.flatMap(({ diagnostics }) => diagnostics),
      ...clashes,
    ],
  };
}
