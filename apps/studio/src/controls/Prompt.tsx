import { messageOf } from "@ambience/basics";
import { type SubmitEvent, useState } from "react";
import { DialogFooter } from "./DialogFooter.tsx";
import { TextField } from "./fields.tsx";
import { Modal } from "./Modal.tsx";

export interface Question {
  title: string;
  about: string;
  label: string;
  placeholder?: string;
  initial?: string;
  /** On the button. */
  verb?: string;
  /** Answers, or throws, why the text was not taken. */
  onSubmit(text: string): string | undefined | Promise<string | undefined>;
}

/** Typing then replaces a name, and keeps its folder and extension. */
function selectName(input: HTMLInputElement | null): void {
  if (!input) return;
  const start = input.value.lastIndexOf("/") + 1;
  const dot = input.value.lastIndexOf(".");
  input.setSelectionRange(start, dot > start ? dot : input.value.length);
}

export function Prompt(props: Question & { onClose(): void }) {
  const { title, about, initial = "", verb = "Create", onSubmit, onClose, ...field } = props;
  const [text, setText] = useState(initial);
  const [problem, setProblem] = useState<string>();
  const [isBusy, setBusy] = useState(false);
  const submit = async (event: SubmitEvent) => {
    event.preventDefault();
    setBusy(true);
    try {
      const answer = onSubmit(text.trim());
      // Closing at once lets the editor take the focus, which an open dialog would hold on to.
      const refusal = answer instanceof Promise ? await answer : answer;
      if (refusal) setProblem(refusal);
      else onClose();
    } catch (error) {
      setProblem(messageOf(error));
    }
    setBusy(false);
  };
  return (
    <Modal title={title} onClose={onClose}>
      <form onSubmit={submit}>
        <p className="muted">{about}</p>
        <div className="fields">
          <TextField
            {...field}
            ref={selectName}
            value={text}
            problem={problem}
            onChange={({ target }) => {
              setText(target.value);
              setProblem(undefined);
            }}
          />
        </div>
        <DialogFooter onCancel={onClose} disabled={isBusy || !text.trim()}>
          {verb}
        </DialogFooter>
      </form>
    </Modal>
  );
}
