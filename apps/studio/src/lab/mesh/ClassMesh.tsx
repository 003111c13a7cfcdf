import type { MeshView, SeatRow } from "@ambience/studio-api";
import { Play, Square, Trash2, X } from "lucide-react";
import { useState } from "react";
import { Confirm } from "../../controls/Confirm.tsx";
import { IconButton } from "../../controls/IconButton.tsx";
import { Problem } from "../../controls/Problem.tsx";
import { useAction } from "../../controls/use-action.ts";
import { deletion, post, projectPage } from "../api.ts";
import { SeatTile } from "./SeatTile.tsx";
import { StartDialog } from "./StartDialog.tsx";
import { useMesh } from "./use-mesh.ts";

function Summary({ mesh: { name, project, isRunning, seats } }: { mesh: MeshView }) {
  const taken = seats.filter(({ isTaken }) => isTaken).length;
  const up = seats.filter((seat) => seat.up.length > 0).length;
  return (
    <>
      {project ? <a href={projectPage(project)}>{name}</a> : name}: {taken} of {seats.length} seats
      taken, {isRunning ? `${up} up` : "stopped"}
    </>
  );
}

/** For a teacher: starting and stopping the class's mesh, and who sits where. */
export function ClassMesh({ classId, students }: { classId: string; students: number }) {
  const { state, change } = useMesh(`classes/${encodeURIComponent(classId)}/mesh`);
  const { act, problem } = useAction();
  const [dialog, setDialog] = useState<"start" | "remove" | SeatRow>();
  const close = () => setDialog(undefined);
  if (!state) return null;
  const { mesh } = state;

  return (
    <section className="mesh" aria-label="Class mesh">
      <header className="row">
        <h2>Class mesh</h2>
        <p className="muted clipped spacer">
          {mesh ? (
            <Summary mesh={mesh} />
          ) : (
            "One live cluster, in which each student's tab is a node."
          )}
        </p>
        <button type="button" className="button" onClick={() => setDialog("start")}>
          <Play size={14} />
          {mesh?.isRunning ? "Start afresh…" : "Start…"}
        </button>
        {mesh?.isRunning && (
          <button type="button" className="button" onClick={() => act(() => change("/stop", post))}>
            <Square size={14} />
            Stop
          </button>
        )}
        {mesh && !mesh.isRunning && (
          <IconButton
            icon={Trash2}
            label="Remove the class mesh"
            onClick={() => setDialog("remove")}
          />
        )}
      </header>
      <Problem text={problem} />
      {mesh && (
        <ul className="seats">
          {mesh.seats.map((seat) => (
            <SeatTile key={seat.node} seat={seat}>
              {seat.sitter && (
                <>
                  <a className="clipped spacer" href={projectPage(seat.sitter.project)}>
                    <bdi>{seat.sitter.name}</bdi>
                  </a>
                  <IconButton
                    icon={X}
                    label={`Free ${seat.node}`}
                    onClick={() => setDialog(seat)}
                  />
                </>
              )}
            </SeatTile>
          ))}
        </ul>
      )}
      {dialog === "start" && (
        <StartDialog mesh={mesh} students={students} change={change} onClose={close} />
      )}
      {dialog === "remove" && (
        <Confirm
          title="Remove the class mesh"
          verb="Remove"
          onConfirm={() => change("", deletion).then(close)}
          onClose={close}
        >
          <p>Its seats and its key are forgotten. Students keep their projects.</p>
        </Confirm>
      )}
      {typeof dialog === "object" && (
        <Confirm
          title={`Free ${dialog.node}`}
          verb="Free it"
          onConfirm={() => change(`/seats/${dialog.node}`, deletion).then(close)}
          onClose={close}
        >
          <p>
            <bdi>{dialog.sitter?.name}</bdi> leaves the mesh at once, and keeps their code.
          </p>
        </Confirm>
      )}
    </section>
  );
}
