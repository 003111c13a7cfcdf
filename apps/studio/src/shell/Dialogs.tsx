import { type SubmitEvent, useState } from "react";
import { TextField } from "../controls/fields.tsx";
import { Modal } from "../controls/Modal.tsx";
import { GeneratedDialog } from "../panels/GeneratedDialog.tsx";
import { createFile, createService } from "../project/actions.ts";
import { ConflictDialog } from "./ConflictDialog.tsx";
import { showDialog, useView } from "./view.ts";

interface PromptProps {
  title: string;
  about: string;
  label: string;
  placeholder: string;
  /** Answers why nothing was made, if nothing was. */
  onCreate(text: string): string | undefined;
}

function Prompt({ title, about, onCreate, ...field }: PromptProps) {
  const [text, setText] = useState("");
  const [problem, setProblem] = useState<string>();
  const submit = (event: SubmitEvent) => {
    event.preventDefault();
    const refusal = onCreate(text.trim());
    if (refusal) setProblem(refusal);
    else showDialog();
  };
  return (
    <Modal title={title} onClose={() => showDialog()}>
      <form onSubmit={submit}>
        <p className="muted">{about}</p>
        <div className="fields">
          <TextField
            {...field}
            value={text}
            problem={problem}
            onChange={({ target }) => {
              setText(target.value);
              setProblem(undefined);
            }}
          />
        </div>
        <footer>
          <button type="button" className="button" onClick={() => showDialog()}>
            Cancel
          </button>
          <button type="submit" className="button primary" disabled={!text.trim()}>
            Create
          </button>
        </footer>
      </form>
    </Modal>
  );
}

export function Dialogs() {
  const dialog = useView((state) => state.dialog);
  switch (dialog?.kind) {
    case "conflict":
      return <ConflictDialog path={dialog.path} />;
    case "generated":
      return <GeneratedDialog />;
    case "new-service":
      return (
        <Prompt
          title="New service"
          about="You get an interface, a service.yaml and a C++ class that already work together."
          label="Service name"
          placeholder="thermometer"
          onCreate={createService}
        />
      );
    case "new-file":
      return (
        <Prompt
          title="New file"
          about="An interface, a source file of a service, a scenario or a note."
          label="Path"
          placeholder="interfaces/weather.lidl"
          onCreate={createFile}
        />
      );
    default:
      return null;
  }
}
