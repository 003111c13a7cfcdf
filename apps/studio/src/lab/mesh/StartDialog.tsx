import { type MeshView, maxSeats, type NewLabProject } from "@ambience/studio-api";
import { type SubmitEvent, useState } from "react";
import { DialogFooter } from "../../controls/DialogFooter.tsx";
import { Modal } from "../../controls/Modal.tsx";
import { Problem } from "../../controls/Problem.tsx";
import { useAction } from "../../controls/use-action.ts";
import { useAnswer } from "../../controls/use-answer.ts";
import { json } from "../../server.ts";
import { callLab, fetchDesk } from "../api.ts";
import type { ChangeMesh } from "./use-mesh.ts";

const example = "class-mesh";
const usualClass = 30;
/** No project's id. */
const fromExample = "";

interface Props {
  mesh: MeshView | undefined;
  students: number;
  change: ChangeMesh;
  onClose(): void;
}

export function StartDialog({ mesh, students, change, onClose }: Props) {
  const [chosen, setChosen] = useState(mesh?.project ?? fromExample);
  const [made, setMade] = useState<string>();
  const desk = useAnswer(made, fetchDesk);
  const wanted = Math.min(
    maxSeats,
    Math.max(mesh?.seats.length ?? (students || usualClass), students),
  );
  const [seats, setSeats] = useState(String(wanted));
  const { act, problem, isBusy } = useAction();

  async function copyExample(): Promise<string> {
    const { id } = await callLab<NewLabProject>(
      "projects",
      json("POST", { name: example, example }),
    );
    // Should the start fail, another try makes no second copy.
    setMade(id);
    setChosen(id);
    return id;
  }
  const submit = (event: SubmitEvent) => {
    event.preventDefault();
    void act(async () => {
      const project = chosen === fromExample ? await copyExample() : chosen;
      await change("", json("PUT", { project, seats: Number(seats) }));
      onClose();
    });
  };

  return (
    <Modal title="Start the class mesh" onClose={onClose}>
      <form className="mesh-start" onSubmit={submit}>
        <p className="muted">
          Each <code>browser</code> node is a seat, and the last is copied until there are enough.
          Every student who sits gets a copy of the project's files.
        </p>
        <label>
          Project
          <select
            className="input"
            value={chosen}
            onChange={({ target }) => setChosen(target.value)}
          >
            <option value={fromExample}>A new copy of the Class mesh example</option>
            {desk.value?.projects.map(({ id, name }) => (
              <option key={id} value={id}>
                {name}
              </option>
            ))}
          </select>
        </label>
        <label>
          Seats
          <input
            className="input"
            type="number"
            required
            min={1}
            max={maxSeats}
            value={seats}
            onChange={({ target }) => setSeats(target.value)}
          />
        </label>
        {mesh && (
          <p>
            {chosen === mesh.project
              ? "Students keep their seats and their code, and get your latest changes."
              : "This replaces the present mesh, and frees all of its seats."}
          </p>
        )}
        <Problem text={problem ?? desk.problem} />
        <DialogFooter onCancel={onClose} aria-busy={isBusy}>
          {isBusy ? "Building…" : "Start"}
        </DialogFooter>
      </form>
    </Modal>
  );
}
