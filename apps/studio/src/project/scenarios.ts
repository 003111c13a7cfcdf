import type { Diagnostic } from "@ambience/lidl-lang";
import {
  loadScenario,
  type Plan,
  type ProjectFiles,
  type ScenarioStep,
  scenarioFiles,
} from "@ambience/manifest-model";

export interface Scenarios {
  problems: Diagnostic[];
  steps: ScenarioStep[];
}

export const isScenario = (path: string) => path.startsWith("tests/");

export function loadScenarios(files: ProjectFiles, deployment: string, plan: Plan): Scenarios {
  const loaded = scenarioFiles(files).map((file) =>
    loadScenario(file, files.get(file) ?? "", plan, deployment, files),
  );
  return {
    problems: loaded.flatMap(({ diagnostics }) => diagnostics),
    steps: loaded.flatMap(({ scenario }) => scenario?.steps ?? []),
  };
}
