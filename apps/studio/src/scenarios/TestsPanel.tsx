import { counted } from "@ambience/basics";
import { Play, Plus, Square } from "lucide-react";
import { isReadOnly, useProject } from "../project/project.ts";
import { showTab } from "../shell/panes.ts";
import { askNewScenario } from "./commands.ts";
import { stopJob, useActivity } from "./job.ts";
import { ScenarioRow } from "./ScenarioRow.tsx";
import { isOutOfDate, runnableScenarios, runTests, useTests } from "./tests.ts";

/** Of the scenarios that can run now. A result that is out of date counts as neither verdict. */
function useTally() {
  const project = useProject();
  const results = useTests((state) => state.results);
  const runnable = runnableScenarios(project);
  const known = runnable.flatMap(({ file }) => results.get(file) ?? []);
  const fresh = known.filter((result) => !isOutOfDate(result, project));
  const failed = fresh.filter(({ trial }) => trial.failure).length;
  return {
    runnable: runnable.length,
    counts: {
      passed: fresh.length - failed,
      failed,
      "out of date": known.length - fresh.length,
      "not run": runnable.length - known.length,
      "with errors": project.scenarios.suite.filter((each) => !each.scenario && !each.skipped)
        .length,
    },
  };
}

export function FailedCount() {
  const { failed } = useTally().counts;
  return failed > 0 && <span className="count error">{failed}</span>;
}

function NoScenario() {
  return (
    <div className="empty">
      <p>A scenario makes calls, breaks things and checks what happens. This project has none.</p>
      {!isReadOnly() && (
        <button type="button" className="button" onClick={askNewScenario}>
          <Plus size={14} aria-hidden />
          New scenario
        </button>
      )}
    </div>
  );
}

function Tools() {
  const { runnable, counts } = useTally();
  const activity = useActivity("tests");
  const left = useTests(({ queue }) => queue.length);
  const summary = Object.entries(counts).flatMap(([what, n]) => (n > 0 ? `${n} ${what}` : []));
  const Icon = activity ? Square : Play;
  return (
    <div className="row tests-tools">
      <button
        type="button"
        className="button small"
        disabled={!activity && runnable === 0}
        onClick={activity ? stopJob : () => runTests()}
      >
        <Icon size={12} aria-hidden />
        {activity ? "Stop" : "Run all"}
      </button>
      <span role="status" aria-label="Results" className="muted clipped spacer">
        {activity ? `${counted(left, "scenario")} to go · ${activity}` : summary.join(", ")}
      </span>
      {!isReadOnly() && (
        <button type="button" className="button small" onClick={askNewScenario}>
          <Plus size={13} aria-hidden />
          New scenario
        </button>
      )}
    </div>
  );
}

export function TestsPanel() {
  const suite = useProject(({ scenarios }) => scenarios.suite);
  const isPlanned = useProject(({ project }) => project.plan !== undefined);
  const obstacle = useTests((state) => state.obstacle);
  if (!isPlanned) {
    return (
      <div className="empty">
        <p>Scenarios can run once the project has no errors.</p>
        <button type="button" className="link" onClick={() => showTab("Problems")}>
          Show the problems
        </button>
      </div>
    );
  }
  if (suite.length === 0) return <NoScenario />;
  return (
    <div className="tests">
      <Tools />
      {obstacle && (
        <pre role="alert" className="obstacle">
          {obstacle}
        </pre>
      )}
      <ul aria-label="Scenarios">
        {suite.map((entry) => (
          <ScenarioRow key={entry.file} entry={entry} />
        ))}
      </ul>
    </div>
  );
}
