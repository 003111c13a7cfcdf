import type { SubmitEvent } from "react";
import { Modal } from "../../controls/Modal.tsx";
import type { Dependents } from "../../project/removal.ts";
import { atMost } from "../../wording.ts";
import { useRemoval } from "./questions.ts";
import { nameOfAll, remove } from "./selection.ts";

const close = () => useRemoval.setState({ pending: undefined });

const headings: [keyof Dependents, string][] = [
  ["contents", "Goes with it"],
  ["unwired", "Loses what it calls"],
  ["cutOff", "Loses its route"],
  ["rerouted", "Takes another route"],
  ["scenarios", "Scenarios to mend"],
];

export function RemoveDialog() {
  const pending = useRemoval((state) => state.pending);
  if (!pending) return null;
  const { things, dependents } = pending;
  const submit = (event: SubmitEvent) => {
    event.preventDefault();
    remove(things);
    close();
  };
  return (
    <Modal title={`Delete ${nameOfAll(things)}?`} className="dependents" onClose={close}>
      <form onSubmit={submit}>
        {headings.map(
          ([key, heading]) =>
            dependents[key].length > 0 && (
              <div key={key}>
                <h3>{heading}</h3>
                <ul aria-label={heading}>
                  {atMost(6, dependents[key]).map((line) => (
                    <li key={line}>{line}</li>
                  ))}
                </ul>
              </div>
            ),
        )}
        {/* The first button gets the focus, so that Enter deletes. */}
        <footer>
          <button type="submit" className="button primary">
            Delete
          </button>
          <button type="button" className="button" onClick={close}>
            Cancel
          </button>
          <span className="muted spacer">Undo brings it all back.</span>
        </footer>
      </form>
    </Modal>
  );
}
