import { messageOf } from "@ambience/basics";
import type { ClassCard, OfferedLesson } from "@ambience/studio-api";
import { ArrowDown, ArrowUp, Trash2, Upload } from "lucide-react";
import { useEffect, useState } from "react";
import { Confirm } from "../../controls/Confirm.tsx";
import { IconButton } from "../../controls/IconButton.tsx";
import { Modal } from "../../controls/Modal.tsx";
import { Problem } from "../../controls/Problem.tsx";
import { pickZip, refuseLargeZip } from "../../controls/transfer.ts";
import { useAction } from "../../controls/use-action.ts";
import { bytes } from "../../server.ts";
import { callLab, deletion, requestLab } from "../api.ts";
import { changeClass } from "./class.ts";

const fetchLessons = () => callLab<OfferedLesson[]>("lessons");
const lessonRoute = (id: string) => `lessons/${encodeURIComponent(id)}`;

/** A browser numbers a second copy of a file, and that is still the same lesson. */
function lessonIdOf({ name }: File): string {
  const stem = name.replace(/( ?\(\d+\))?\.zip$/i, "").toLowerCase();
  return stem.match(/[a-z\d]+/g)?.join("-") ?? "lesson";
}

/** In the order of `ids`, and then the rest. */
function ordered(lessons: OfferedLesson[], ids: string[]): OfferedLesson[] {
  const placeOf = ({ id }: OfferedLesson) => (ids.includes(id) ? ids.indexOf(id) : ids.length);
  return lessons.toSorted((a, b) => placeOf(a) - placeOf(b));
}

export function LessonChooser({ card, onClose }: { card: ClassCard; onClose(): void }) {
  const [first] = useState(card.lessons);
  const [lessons, setLessons] = useState<OfferedLesson[]>([]);
  const [chosen, setChosen] = useState(new Set(first));
  const [doomed, setDoomed] = useState<OfferedLesson>();
  const [news, setNews] = useState("");
  const { act, problem, isBusy } = useAction();
  const ids = lessons.map(({ id }) => id);
  useEffect(() => {
    fetchLessons().then(
      (all) => setLessons(ordered(all, first)),
      (error) => setNews(messageOf(error)),
    );
  }, [first]);

  const move = (from: number, to: number) => {
    const [one, other] = [lessons[from], lessons[to]];
    if (one && other) setLessons(lessons.with(to, one).with(from, other));
  };
  const toggle = (id: string) => {
    const next = new Set(chosen);
    if (!next.delete(id)) next.add(id);
    setChosen(next);
  };
  const upload = async () => {
    setNews("");
    const zip = await pickZip();
    if (!zip) return;
    refuseLargeZip(zip);
    const id = lessonIdOf(zip);
    await requestLab(lessonRoute(id), bytes("PUT", zip));
    setLessons(ordered(await fetchLessons(), ids));
    setChosen(new Set(chosen).add(id));
    setNews(`${ids.includes(id) ? "Replaced" : "Added"} ${id}.`);
  };
  const remove = async (lesson: OfferedLesson) => {
    await requestLab(lessonRoute(lesson.id), deletion);
    setLessons(ordered(await fetchLessons(), ids));
    setDoomed(undefined);
  };
  const save = () =>
    changeClass(card.id, { lessons: ids.filter((id) => chosen.has(id)) }).then(onClose);

  return (
    <>
      <Modal title="Choose lessons" className="lesson-chooser" onClose={onClose}>
        <p className="muted">Students see those that are ticked, in this order.</p>
        <ol aria-label="Lessons">
          {lessons.map((lesson, index) => (
            <li key={lesson.id} className="row">
              <label className="row spacer" title={lesson.summary}>
                <input
                  type="checkbox"
                  checked={chosen.has(lesson.id)}
                  onChange={() => toggle(lesson.id)}
                />
                <span className="clipped">{lesson.title}</span>
                {lesson.isOwn && <span className="rebuilt">yours</span>}
              </label>
              {lesson.isOwn && (
                <IconButton
                  icon={Trash2}
                  label={`Delete ${lesson.title}`}
                  onClick={() => setDoomed(lesson)}
                />
              )}
              {/* At an end they stay enabled, or the keyboard would lose its place. */}
              <IconButton
                icon={ArrowUp}
                label={`Move ${lesson.title} up`}
                aria-disabled={index === 0}
                onClick={() => move(index, index - 1)}
              />
              <IconButton
                icon={ArrowDown}
                label={`Move ${lesson.title} down`}
                aria-disabled={index === lessons.length - 1}
                onClick={() => move(index, index + 1)}
              />
            </li>
          ))}
        </ol>
        <Problem text={problem} />
        <footer>
          <button type="button" className="button" aria-busy={isBusy} onClick={() => act(upload)}>
            <Upload size={14} />
            Upload a lesson's zip
          </button>
          <output className="muted clipped spacer" aria-label="Upload">
            {news}
          </output>
          <button type="button" className="button" onClick={onClose}>
            Cancel
          </button>
          <button
            type="button"
            className="button primary"
            disabled={lessons.length === 0}
            onClick={() => act(save)}
          >
            Save
          </button>
        </footer>
      </Modal>
      {doomed && (
        <Confirm
          title={`Delete ${doomed.title}`}
          verb="Delete"
          onConfirm={() => remove(doomed)}
          onClose={() => setDoomed(undefined)}
        >
          <p>None of your classes can have it until you upload it again.</p>
        </Confirm>
      )}
    </>
  );
}
