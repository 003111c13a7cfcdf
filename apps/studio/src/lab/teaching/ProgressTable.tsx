import { counted } from "@ambience/basics";
import type { ClassView, LessonCard, Progress, StudentRow } from "@ambience/studio-api";
import { Check, Hand } from "lucide-react";
import { useEffect, useMemo, useReducer, useState } from "react";
import { clockShowing } from "../../clock.ts";
import { projectPage } from "../api.ts";
import { isDone, namesakesAmong, type Standing, standingOf, stuckAfter } from "../progress.ts";
import { StudentMenu } from "./StudentMenu.tsx";

const tickMillis = 20_000;
const byName = new Intl.Collator(undefined, { numeric: true }).compare;
const moment = new Intl.DateTimeFormat(undefined, {
  month: "short",
  day: "numeric",
  hour: "numeric",
  minute: "numeric",
});

/** A student who does nothing causes no change, and still comes to be stuck. */
function useNow(told: number): number {
  const clock = useMemo(() => clockShowing(told), [told]);
  const [, tick] = useReducer((ticks) => ticks + 1, 0);
  useEffect(() => {
    const timer = setInterval(tick, tickMillis);
    return () => clearInterval(timer);
  }, []);
  return clock();
}

interface CellProps {
  student: StudentRow;
  lesson: LessonCard;
  progress: Progress;
  standing: Standing;
}

function Mark({ student, lesson, progress, standing }: CellProps) {
  const { project, best, step, attempts, hintsSeen } = progress;
  const isCurrent = standing.lesson === lesson.id;
  const working = isCurrent && standing.stuck ? "stuck" : "working";
  const state = isDone(progress) ? "passed" : working;
  const score = best && `${best.passed}/${best.total}`;
  const at = `step ${step + 1}`;
  const text = state === "passed" ? score : [score, at].filter(Boolean).join(" · ");
  const details = `${state}, ${text}, ${counted(attempts, "attempt")}, ${counted(hintsSeen, "hint")} at this step`;
  return (
    <a
      className="mark"
      href={project && projectPage(project)}
      title={`${student.name}, ${lesson.title}: ${details}`}
      data-state={state}
      data-current={isCurrent}
    >
      {state === "passed" && <Check size={13} aria-label="passed" />}
      {state === "stuck" && <Hand size={13} aria-label="stuck" />}
      {text}
    </a>
  );
}

interface RowProps extends Pick<CellProps, "student" | "standing"> {
  lessons: LessonCard[];
  hasNamesake: boolean;
}

function Row({ lessons, hasNamesake, ...row }: RowProps) {
  const { student, standing } = row;
  // A lesson's id is the teacher's text, and may be "constructor".
  const progressOf = new Map(Object.entries(student.progress));
  return (
    <tr>
      <th scope="row">
        <div className="row">
          <span
            className="state"
            role="img"
            aria-label={student.isOnline ? "online" : "offline"}
            title={student.isOnline ? "Has a project open" : "Has no project open"}
            data-state={student.isOnline ? "joined" : "away"}
          />
          <bdi className="clipped spacer" title={student.name}>
            {student.name}
          </bdi>
          {hasNamesake && <span className="caption">joined {moment.format(student.joinedAt)}</span>}
          {standing.stuck && <span className="count warning">{standing.stuck}</span>}
        </div>
      </th>
      {lessons.map((lesson) => {
        const progress = progressOf.get(lesson.id);
        return (
          <td key={lesson.id}>
            {progress ? (
              <Mark {...row} lesson={lesson} progress={progress} />
            ) : (
              <span className="unseen">not started</span>
            )}
          </td>
        );
      })}
      <td>
        <StudentMenu student={student} />
      </td>
    </tr>
  );
}

export function ProgressTable({ view }: { view: ClassView }) {
  const { card, lessons, students } = view;
  const now = useNow(view.now);
  const [isStuckFirst, setStuckFirst] = useState(false);
  const rank = ({ stuck }: Standing) => (isStuckFirst && stuck ? 0 : 1);
  const rows = students
    .map((student) => ({ student, standing: standingOf(student, card.lessons, now) }))
    .sort((a, b) => rank(a.standing) - rank(b.standing) || byName(a.student.name, b.student.name));
  const namesakes = namesakesAmong(students);
  const online = students.filter(({ isOnline }) => isOnline).length;
  const stuck = rows.filter(({ standing }) => standing.stuck).length;
  const passed = (id: string) => students.filter(({ progress }) => isDone(progress[id])).length;
  return (
    <section aria-label="Students">
      <header className="row">
        <h2>Progress</h2>
        <output className="muted spacer" aria-label="Tally">
          {counted(students.length, "student")} · {online} online · {stuck} stuck
        </output>
        <label className="row">
          <input
            type="checkbox"
            checked={isStuckFirst}
            onChange={({ target }) => setStuckFirst(target.checked)}
          />
          Stuck first
        </label>
      </header>
      {rows.length === 0 ? (
        <p className="vacant">Students appear here as they join.</p>
      ) : (
        <>
          <div className="progress-table">
            <table aria-label="Progress" style={{ minWidth: 280 + 108 * lessons.length }}>
              <thead>
                <tr>
                  <th scope="col">Student</th>
                  {lessons.map(({ id, title }) => (
                    <th key={id} scope="col" title={title}>
                      <span className="title">{title}</span>
                      <span className="caption">{passed(id)} passed</span>
                    </th>
                  ))}
                  <th scope="col">
                    <span className="unseen">Actions</span>
                  </th>
                </tr>
              </thead>
              <tbody>
                {rows.map((row) => (
                  <Row
                    key={row.student.id}
                    lessons={lessons}
                    hasNamesake={namesakes.has(row.student)}
                    {...row}
                  />
                ))}
              </tbody>
            </table>
          </div>
          <p className="lab-note">
            A mark has the best score so far, and opens the work. Stuck means {stuckAfter.attempts}{" "}
            failed attempts, or {stuckAfter.quietMinutes} minutes online without an edit, in the
            lesson last worked on.
          </p>
        </>
      )}
    </section>
  );
}
