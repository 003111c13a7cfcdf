import { isProjectFile } from "@ambience/manifest-model";
import { openComparison } from "../compare/comparing.ts";
import { holdings } from "../files/actions.ts";
import { isTaken, pathsOf } from "../files/moves.ts";
import { documents, useProject } from "../project/project.ts";
import type { Command } from "../shell/commands/commands.ts";
import { ifWritable } from "../shell/commands/if-writable.ts";
import { tabOpeners } from "../shell/panes.ts";
import { ask, openFile } from "../shell/view.ts";
import { stopJob, useJob } from "./job.ts";
import { starterScenario } from "./starter.ts";
import { runnableScenarios, runTests } from "./tests.ts";

export function askNewScenario(): void {
  ask({
    title: "New scenario",
    about: "Calls, faults and what you expect of them, as a file in tests/.",
    label: "Name",
    placeholder: "first-call",
    onSubmit(name) {
      const path = `tests/${name.replace(/\.ya?ml$/, "")}.yaml`;
      if (!isProjectFile(path)) return "Use a plain name, such as first-call.";
      if (isTaken(path, pathsOf(holdings()))) return `There is already a ${path}.`;
      const text = starterScenario(useProject.getState().project.plan);
      documents.edit(`new scenario ${name}`, [[path, text]]);
      openFile(path, { line: 1, column: 1 });
      return undefined;
    },
  });
}

function showAndRun(only?: string): void {
  tabOpeners.get("Tests")?.();
  runTests(only);
}

export function scenarioCommands(): Command[] {
  const scenarios = runnableScenarios();
  const { job } = useJob.getState();
  return [
    {
      title: "Run all scenarios",
      keys: ["Alt+T"],
      enabled: scenarios.length > 0,
      run: () => showAndRun(),
    },
    ...scenarios.map(({ file }) => ({
      title: `Run the scenario ${file}`,
      run: () => showAndRun(file),
    })),
    { title: `Stop the ${job?.kind ?? "tests"}`, enabled: job !== undefined, run: stopJob },
    ...ifWritable({ title: "New scenario…", run: askNewScenario }),
    { title: "Compare placements…", run: openComparison },
  ];
}
