import { counted } from "@ambience/basics";
import type { ClassCard } from "@ambience/studio-api";
import { Plus } from "lucide-react";
import { useState } from "react";
import { Problem } from "../../controls/Problem.tsx";
import { Prompt } from "../../controls/Prompt.tsx";
import { useAnswer } from "../../controls/use-answer.ts";
import { json } from "../../server.ts";
import { callLab, classPage } from "../api.ts";
import { HttpsNote } from "../HttpsNote.tsx";

async function createClass(name: string): Promise<undefined> {
  const { id } = await callLab<ClassCard>("classes", json("POST", { name }));
  location.assign(classPage(id));
}

export function Classes({ address }: { address: URL }) {
  const { value: classes, problem } = useAnswer(undefined, () => callLab<ClassCard[]>("classes"));
  const [isAsking, setAsking] = useState(false);
  return (
    <section aria-label="Classes">
      <header className="row">
        <div className="spacer">
          <h2>Classes</h2>
          <p className="muted">Students join with a class's code and a name.</p>
        </div>
        <button type="button" className="button primary" onClick={() => setAsking(true)}>
          <Plus size={14} />
          New class
        </button>
      </header>
      <Problem text={problem} />
      {classes?.length === 0 && <p className="vacant">Make a class to get a code for the board.</p>}
      <ul className="cards">
        {classes?.map(({ id, name, code, isOpen, students, lessons }) => (
          <li key={id} className="project-card lesson-card">
            <div className="row">
              <h3 className="clipped spacer">
                <a href={classPage(id)}>{name}</a>
              </h3>
            </div>
            <p className="about muted">
              {counted(students, "student")} · {counted(lessons.length, "lesson")}
            </p>
            <p className="caption">
              {isOpen ? `Open, with the code ${code}` : "Closed to newcomers"}
            </p>
          </li>
        ))}
      </ul>
      <HttpsNote address={address} />
      {isAsking && (
        <Prompt
          title="New class"
          about="Its students see this name."
          label="Name"
          placeholder="Embedded systems"
          onSubmit={createClass}
          onClose={() => setAsking(false)}
        />
      )}
    </section>
  );
}
