import { Scale } from "lucide-react";
import { Modal } from "../controls/Modal.tsx";
import { isReadOnly, useProject } from "../project/project.ts";
import { askNewScenario } from "../scenarios/commands.ts";
import { useActivity } from "../scenarios/job.ts";
import { runnableScenarios } from "../scenarios/tests.ts";
import { closeDialog } from "../shell/view.ts";
import { openComparison, useCompare } from "./comparing.ts";
import { Ranking } from "./Ranking.tsx";
import { Setup } from "./Setup.tsx";

export function CompareButton() {
  const isRunning = useActivity("comparison") !== undefined;
  const progress = useCompare(
    ({ findings }) => `${findings?.candidates.length}/${findings?.total}`,
  );
  return (
    <button
      type="button"
      className="button"
      aria-label="Compare placements"
      title="Compare placements"
      onClick={openComparison}
    >
      <Scale size={14} aria-hidden />
      <span className="if-wide">Compare</span>
      {isRunning && <span className="rebuilt">{progress}</span>}
    </button>
  );
}

function Contents() {
  const project = useProject();
  const findings = useCompare((state) => state.findings);
  if (!project.project.plan) {
    return <p className="empty">Placements can be compared once the project has no errors.</p>;
  }
  if (runnableScenarios(project).length === 0) {
    return (
      <div className="empty">
        <p>Placements are compared by a scenario, and none can be simulated in this deployment.</p>
        {!isReadOnly() && (
          <button type="button" className="button" onClick={askNewScenario}>
            New scenario
          </button>
        )}
      </div>
    );
  }
  return (
    <div className="comparison">
      <Setup />
      {findings?.comparison.deployment === project.deployment ? (
        <Ranking findings={findings} />
      ) : (
        <div className="empty">
          <Scale size={28} strokeWidth={1.5} aria-hidden />
          <p>
            Choose the services to move. The scenario then runs once for each way to place them.
          </p>
          <p>Your files stay as they are until you apply a placement.</p>
        </div>
      )}
    </div>
  );
}

export function CompareDialog() {
  return (
    <Modal title="Compare placements" className="compare" hasCloser onClose={closeDialog}>
      <Contents />
    </Modal>
  );
}
