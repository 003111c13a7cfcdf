import type { ClassView } from "@ambience/studio-api";
import { ArrowLeft, Download, Ellipsis, ListOrdered, Pencil, Trash2 } from "lucide-react";
import { useState } from "react";
import { Confirm } from "../../controls/Confirm.tsx";
import { IconButton } from "../../controls/IconButton.tsx";
import { Menu, MenuItem } from "../../controls/Menu.tsx";
import { Prompt } from "../../controls/Prompt.tsx";
import { Alert } from "../../shell/Notices.tsx";
import { addressForOthers } from "../address.ts";
import { deletion, deskPage, labAddress, requestLab } from "../api.ts";
import { Frame, type Member } from "../Frame.tsx";
import { ClassMesh } from "../mesh/ClassMesh.tsx";
import { changeClass, classRoute, useClass } from "./class.ts";
import { JoinCode } from "./JoinCode.tsx";
import { LessonChooser } from "./LessonChooser.tsx";
import { ProgressTable } from "./ProgressTable.tsx";

function Heading({ view: { card, students } }: { view: ClassView }) {
  const { id, name } = card;
  const [dialog, setDialog] = useState<"lessons" | "rename" | "remove">();
  const close = () => setDialog(undefined);
  return (
    <header className="row class-heading">
      <a className="icon-button" href={deskPage} aria-label="All classes" title="All classes">
        <ArrowLeft size={15} />
      </a>
      <h2 className="clipped spacer">{name}</h2>
      <button type="button" className="button" onClick={() => setDialog("lessons")}>
        <ListOrdered size={14} />
        Choose lessons
      </button>
      <a className="button" href={labAddress(`${classRoute(id)}/grades.csv`)} download>
        <Download size={14} />
        Grades as CSV
      </a>
      <Menu trigger={<IconButton icon={Ellipsis} label="Actions for the class" />} align="end">
        <MenuItem icon={Pencil} label="Rename…" onSelect={() => setDialog("rename")} />
        <MenuItem
          icon={Trash2}
          label={students.length > 0 ? "Remove, once it has no students" : "Remove…"}
          disabled={students.length > 0}
          onSelect={() => setDialog("remove")}
        />
      </Menu>
      {dialog === "lessons" && <LessonChooser card={card} onClose={close} />}
      {dialog === "rename" && (
        <Prompt
          title="Rename the class"
          about="Its students see this name."
          label="Name"
          initial={name}
          verb="Rename"
          onSubmit={(name) => changeClass(id, { name }).then(() => undefined)}
          onClose={close}
        />
      )}
      {dialog === "remove" && (
        <Confirm
          title={`Remove ${name}`}
          verb="Remove"
          onConfirm={() =>
            requestLab(classRoute(id), deletion).then(() => location.replace(deskPage))
          }
          onClose={close}
        >
          <p>Its code stops working.</p>
        </Confirm>
      )}
    </header>
  );
}

export function ClassPage({ me, id }: { me: Member; id: string }) {
  const { view, problem } = useClass(id);
  return (
    <Frame title={view?.card.name ?? "Class"} me={me}>
      {problem && (
        <Alert>
          {problem} {view ? "What you see may be out of date." : <a href={deskPage}>All classes</a>}
        </Alert>
      )}
      {view && (
        <main className="class">
          <Heading view={view} />
          <JoinCode card={view.card} address={addressForOthers(me)} />
          <ProgressTable view={view} />
          <ClassMesh classId={id} students={view.students.length} />
        </main>
      )}
    </Frame>
  );
}
