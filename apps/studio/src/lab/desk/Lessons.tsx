import { counted } from "@ambience/basics";
import type { Desk, Progress } from "@ambience/studio-api";
import { Check } from "lucide-react";
import { complain } from "../../shell/view.ts";
import { openLesson } from "../api.ts";
import { isDone } from "../progress.ts";

function summaryOf(progress: Progress | undefined): string {
  if (!progress) return "Not started";
  const { best, step } = progress;
  if (isDone(progress)) return "Passed";
  const score = best ? ` · ${best.passed} of ${counted(best.total, "check")} passed` : "";
  return `At step ${step + 1}${score}`;
}

export function Lessons({ lessons, isTeacher }: Pick<Desk, "lessons"> & { isTeacher: boolean }) {
  const passed = lessons.filter(({ progress }) => isDone(progress)).length;
  const next = lessons.find(({ progress }) => !isDone(progress));
  const tally = lessons.length > 0 ? `${passed} of ${lessons.length} passed` : "None is set yet.";
  return (
    <section aria-label="Lessons">
      <header>
        <h2>Lessons</h2>
        <p className="muted">{isTeacher ? "Try one as your students will see it." : tally}</p>
      </header>
      <ol className="cards">
        {lessons.map(({ id, title, summary, progress }, index) => (
          <li
            key={id}
            className="project-card lesson-card"
            data-done={isDone(progress)}
            data-next={!isTeacher && id === next?.id}
          >
            <div className="row">
              <span className="number" aria-hidden>
                {isDone(progress) ? <Check size={14} /> : index + 1}
              </span>
              <h3 className="spacer">
                <button type="button" onClick={() => openLesson(id).catch(complain)}>
                  {title}
                </button>
              </h3>
            </div>
            <p className="about muted">{summary}</p>
            <p className="caption">{summaryOf(progress)}</p>
          </li>
        ))}
      </ol>
    </section>
  );
}
