import { isProjectFile } from "@ambience/manifest-model";
import { openComparison } from "../compare/comparing.ts";
import { createFile } from "../files/actions.ts";
import { useProject } from "../project/project.ts";
import type { Command } from "../shell/commands/commands.ts";
import { ifWritable } from "../shell/commands/if-writable.ts";
import { showTab } from "../shell/panes.ts";
import { ask } from "../shell/view.ts";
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
      return createFile(path, starterScenario(useProject.getState().project.plan));
    },
  });
}

function showAndRun(only?: string): void {
  showTab("Tests");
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
