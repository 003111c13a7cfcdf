import { type Diagnostic, formatDiagnostic } from "@ambience/lidl-lang";
import { CircleAlert, TriangleAlert } from "lucide-react";
import { withCode } from "../controls/with-code.tsx";
import { useProblems } from "../project/problems.ts";
import { showProblem } from "../shell/view.ts";

const maxShown = 200;

export function ProblemList({ problems }: { problems: Diagnostic[] }) {
  return (
    <ul className="problems">
      {problems.slice(0, maxShown).map((problem) => {
        const { file, start, severity, message, hint } = problem;
        const Icon = severity === "error" ? CircleAlert : TriangleAlert;
        return (
          <li key={formatDiagnostic(problem)}>
            <button type="button" onClick={() => showProblem(problem)}>
              <Icon size={14} className={severity} aria-label={severity} />
              <span className="message">
                <span>{withCode(message)}</span>
                {hint && <span className="muted">{withCode(hint)}</span>}
              </span>
              <code className="caption">{`${file}:${start.line}:${start.column}`}</code>
            </button>
          </li>
        );
      })}
      {problems.length > maxShown && (
        <li className="muted">and {problems.length - maxShown} more</li>
      )}
    </ul>
  );
}

export function ProblemCount() {
  const all = useProblems((state) => state.all);
  return all[0] && <span className={`count ${all[0].severity}`}>{all.length}</span>;
}

export function ProblemsPanel() {
  const all = useProblems((state) => state.all);
  return all.length === 0 ? <p className="empty">No problems.</p> : <ProblemList problems={all} />;
}
