import { Turns } from "@ambience/basics";
import type { LessonStep, LessonView } from "@ambience/studio-api";
import {
  ChevronLeft,
  ChevronRight,
  Ellipsis,
  FileCode,
  LayoutGrid,
  Lightbulb,
  RotateCcw,
} from "lucide-react";
import { useState } from "react";
import { bringIntoView } from "../../controls/bring-into-view.ts";
import { Confirm } from "../../controls/Confirm.tsx";
import { IconButton } from "../../controls/IconButton.tsx";
import { Menu, MenuItem } from "../../controls/Menu.tsx";
import { exportZip } from "../../files/actions.ts";
import { Prose } from "../../files/Prose.tsx";
import { sync, useProject } from "../../project/project.ts";
import { json } from "../../server.ts";
import { openFile } from "../../shell/view.ts";
import { deletion, deskPage, openLesson, requestLab } from "../api.ts";
import { Checks } from "./Checks.tsx";
import { projectRoute, useLab } from "./state.ts";

export function openStepFile({ steps }: LessonView, step: number): void {
  const file = steps[step]?.file;
  if (file && useProject.getState().files.has(file)) openFile(file);
}

/** One at a time, so that the last one stands. */
const telling = new Turns();

/** The step that is shown, and how many of its hints. The server is told of the owner's. */
function usePlace(lesson: LessonView) {
  const { access, progress } = useLab.getState();
  // The teacher may have replaced the lesson with a shorter one.
  const [step, setStep] = useState(Math.min(progress?.step ?? 0, lesson.steps.length - 1));
  const [seen, setSeen] = useState(new Map([[step, progress?.hintsSeen ?? 0]]));
  const go = (to: number, hintsSeen = seen.get(to) ?? 0) => {
    if (!lesson.steps[to]) return;
    if (to !== step) openStepFile(lesson, to);
    setStep(to);
    setSeen(new Map(seen).set(to, hintsSeen));
    if (access !== "owner") return;
    const tell = () => requestLab(`${projectRoute}/progress`, json("PUT", { step: to, hintsSeen }));
    // Reading on needs no server, and the page already says when that is lost.
    telling.take(tell).catch(() => {});
  };
  return { step, hintsSeen: seen.get(step) ?? 0, go };
}

function LessonMenu({ lesson }: { lesson: LessonView }) {
  const [isAsking, setAsking] = useState(false);
  const startAfresh = async () => {
    await sync.flush();
    await requestLab(projectRoute, deletion);
    await openLesson(lesson.id);
  };
  return (
    <>
      <Menu trigger={<IconButton icon={Ellipsis} label="Actions for the lesson" />} align="end">
        <MenuItem
          icon={LayoutGrid}
          label="All lessons"
          onSelect={() => location.assign(deskPage)}
        />
        <MenuItem icon={RotateCcw} label="Start afresh…" onSelect={() => setAsking(true)} />
      </Menu>
      {isAsking && (
        <Confirm
          title="Start afresh"
          verb="Delete my work and start afresh"
          onConfirm={startAfresh}
          onClose={() => setAsking(false)}
        >
          <p>
            You get the lesson's starting files again, and keep your best grade. Your files, their
            history and their share links are deleted.{" "}
            <button type="button" className="link" onClick={exportZip}>
              Export them as a zip first
            </button>
          </p>
        </Confirm>
      )}
    </>
  );
}

interface StepProps {
  step: LessonStep;
  hintsSeen: number;
  onHint(): void;
}

function Step({ step: { title, text, hints, file }, hintsSeen, onHint }: StepProps) {
  const hasFile = useProject(({ files }) => file !== undefined && files.has(file));
  const [seenAtFirst] = useState(hintsSeen);
  const isSpent = hintsSeen >= hints.length;
  return (
    <>
      <h3>{title}</h3>
      {file && hasFile && (
        <button type="button" className="link row step-file" onClick={() => openFile(file)}>
          <FileCode size={13} aria-hidden />
          <code className="clipped">{file}</code>
        </button>
      )}
      <Prose text={text} />
      <div className="hints" aria-live="polite">
        {hints.slice(0, hintsSeen).map((hint, index) => (
          <section
            key={index}
            aria-label={`Hint ${index + 1}`}
            ref={index >= seenAtFirst ? bringIntoView : undefined}
          >
            <Prose text={hint} />
          </section>
        ))}
      </div>
      {hints.length > 0 && (
        <button
          type="button"
          className="button small"
          aria-disabled={isSpent}
          onClick={isSpent ? undefined : onHint}
        >
          <Lightbulb size={13} aria-hidden />
          {isSpent ? "No more hints" : `Show hint ${hintsSeen + 1} of ${hints.length}`}
        </button>
      )}
    </>
  );
}

export function LessonPane({ lesson }: { lesson: LessonView }) {
  const isOwner = useLab(({ access }) => access === "owner");
  const { step, hintsSeen, go } = usePlace(lesson);
  const { title, steps } = lesson;
  const shown = steps[step];
  return (
    <section className="lesson" aria-label="Lesson">
      <header className="row">
        <h2 className="clipped spacer" title={title}>
          {title}
        </h2>
        {isOwner && <LessonMenu lesson={lesson} />}
      </header>
      <nav className="row" aria-label="Steps">
        <output className="muted spacer" aria-label="Step">
          Step {step + 1} of {steps.length}
        </output>
        <button
          type="button"
          className="button small"
          aria-disabled={step === 0}
          onClick={() => go(step - 1)}
        >
          <ChevronLeft size={13} />
          Back
        </button>
        <button
          type="button"
          className="button small"
          aria-disabled={step === steps.length - 1}
          onClick={() => go(step + 1)}
        >
          Next
          <ChevronRight size={13} />
        </button>
      </nav>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it */}
      <article key={step} className="page" aria-label={shown?.title} tabIndex={0}>
        {shown && (
          <Step step={shown} hintsSeen={hintsSeen} onHint={() => go(step, hintsSeen + 1)} />
        )}
      </article>
      <Checks lesson={lesson} />
    </section>
  );
}
