import { counted } from "@ambience/basics";
import { type Diagnostic, isError } from "@ambience/lidl-lang";
import type { CheckResult, LessonView } from "@ambience/studio-api";
import { ArrowRight, Circle, CircleCheck, CircleX, ListChecks, Square } from "lucide-react";
import { Problem } from "../../controls/Problem.tsx";
import { useAnswer } from "../../controls/use-answer.ts";
import { withCode } from "../../controls/with-code.tsx";
import { useProject } from "../../project/project.ts";
import { complain, showProblem } from "../../shell/view.ts";
import { deskPage, fetchDesk, openLesson } from "../api.ts";
import { check, useChecking } from "./checking.ts";
import { useLab } from "./state.ts";

const maxDiagnostics = 5;
const icons = { "not checked": Circle, passed: CircleCheck, failed: CircleX };

/** Its place is a link if the project has that file. */
function Located({ problem }: { problem: Diagnostic }) {
  const { file, start, message, hint } = problem;
  const isHere = useProject(({ files }) => files.has(file));
  const place = <code>{`${file}:${start.line}`}</code>;
  return (
    <div className="located">
      <p className="danger">{withCode(message)}</p>
      {hint && <p className="muted">{withCode(hint)}</p>}
      {isHere ? (
        <button type="button" className="link" onClick={() => showProblem(problem)}>
          {place}
        </button>
      ) : (
        <p className="muted">{place}</p>
      )}
    </div>
  );
}

function Line({ title, passed, problem }: Partial<CheckResult>) {
  const verdict = passed ? "passed" : "failed";
  const standing = passed === undefined ? "not checked" : verdict;
  const Icon = icons[standing];
  return (
    <li data-standing={standing}>
      <Icon size={15} role="img" aria-label={standing} />
      <div>
        {title}
        {problem && <Located problem={problem} />}
      </div>
    </li>
  );
}

function Lines({ lesson }: { lesson: LessonView }) {
  const { grade, me } = useLab();
  const results = grade?.checks ?? [];
  const isTeacher = me.role === "teacher";
  const hidden = results.filter(({ isHidden }) => isHidden);
  const passed = hidden.filter((each) => each.passed).length;
  const lines: Partial<CheckResult>[] =
    results.length > 0
      ? results
          .filter(({ isHidden }) => isTeacher || !isHidden)
          .map((each) => (each.isHidden ? { ...each, title: `${each.title} (hidden)` } : each))
      : lesson.checks.map((title) => ({ title }));
  if (hidden.length > 0 && !isTeacher) {
    const title = `${passed} of ${counted(hidden.length, "hidden check")} passed`;
    lines.push({ title, passed: passed === hidden.length });
  } else if (results.length === 0 && lesson.hiddenChecks > 0) {
    lines.push({ title: counted(lesson.hiddenChecks, "hidden check") });
  }
  const errors = grade?.diagnostics.filter(isError) ?? [];
  return (
    <>
      {errors.length > 0 && <p>The checks could not run:</p>}
      {errors.slice(0, maxDiagnostics).map((problem, index) => (
        <Located key={index} problem={problem} />
      ))}
      <ul>
        {lines.map((line, index) => (
          <Line key={index} {...line} />
        ))}
      </ul>
    </>
  );
}

function Onward({ from }: { from: string }) {
  const { value: desk } = useAnswer(from, fetchDesk);
  if (!desk) return null;
  const next = desk.lessons[desk.lessons.findIndex(({ id }) => id === from) + 1];
  if (!next) {
    return (
      <a className="button" href={deskPage}>
        Back to your desk
      </a>
    );
  }
  return (
    <button
      type="button"
      className="button primary"
      title={next.title}
      onClick={() => openLesson(next.id).catch(complain)}
    >
      Next lesson
      <ArrowRight size={14} />
    </button>
  );
}

function useVerdict(): { text: string; isPassed: boolean } {
  const { grade, progress } = useLab();
  const { running, progress: step, gradedSources } = useChecking();
  const sources = useProject((state) => state.sources);
  if (running) return { text: step?.message ?? "Checking", isPassed: false };
  if (!grade) return { text: "Not checked yet", isPassed: false };
  const total = grade.checks.length;
  const passed = grade.checks.filter((each) => each.passed).length;
  const best = progress?.best;
  const isOld = gradedSources !== sources;
  const score = `${passed} of ${total} passed${isOld ? ", before the last edit" : ""}`;
  const better = best && best.passed > passed ? `. The best, ${best.passed}, counts` : "";
  return { text: score + better, isPassed: total > 0 && passed === total };
}

export function Checks({ lesson }: { lesson: LessonView }) {
  const isOwner = useLab(({ access }) => access === "owner");
  const { running, problem } = useChecking();
  const { text, isPassed } = useVerdict();
  const verb = isOwner ? "Check" : "Grade again";
  return (
    <section className="checks" aria-label="Checks" data-running={running !== undefined}>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it */}
      <div className="results" tabIndex={0}>
        <Problem text={problem} />
        <Lines lesson={lesson} />
      </div>
      <output className={isPassed ? "good" : "muted"} aria-label="Grade">
        {text}
      </output>
      <div className="row">
        <button
          type="button"
          className={`button ${running || isPassed ? "" : "primary"}`}
          onClick={running ? () => running.abort() : check}
        >
          {running ? <Square size={12} /> : <ListChecks size={14} />}
          {running ? "Stop" : verb}
        </button>
        {isPassed && isOwner && <Onward from={lesson.id} />}
      </div>
    </section>
  );
}
