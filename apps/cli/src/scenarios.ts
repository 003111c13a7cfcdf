import type { Diagnostic } from "@ambience/lidl-lang";
import { loadScenario, type Scenario, scenarioFiles } from "@ambience/manifest-model";
import type { PlannedProject } from "@ambience/server/project";

export interface ProjectScenarios {
  scenarios: Scenario[];
  /** Files whose `deployments` leave this one out. */
  skipped: string[];
  diagnostics: Diagnostic[];
}

export function loadScenarios(project: PlannedProject): ProjectScenarios {
  const { files, plan, deployment, unreadableScenarios } = project;
  const loaded = scenarioFiles(files).map((file) => ({
    file,
    ...loadScenario(file, files.get(file) ?? "", plan, deployment, files),
  }));
  return {
    scenarios: loaded.flatMap(({ scenario }) => scenario ?? []),
    skipped: loaded.filter(({ skipped }) => skipped).map(({ file }) => file),
    diagnostics: [...unreadableScenarios, ...loaded.flatMap(({ diagnostics }) => diagnostics)],
  };
}
