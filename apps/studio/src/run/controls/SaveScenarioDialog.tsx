import { isValidName, loadScenario, writeScenario } from "@ambience/manifest-model";
import { type SubmitEvent, useState } from "react";
import { DialogFooter } from "../../controls/DialogFooter.tsx";
import { TextField } from "../../controls/fields.tsx";
import { Modal } from "../../controls/Modal.tsx";
import { Problem } from "../../controls/Problem.tsx";
import { useAnswer } from "../../controls/use-answer.ts";
import { createFile } from "../../files/actions.ts";
import { useProject } from "../../project/project.ts";
import { closeDialog } from "../../shell/view.ts";
import { worker } from "../cluster-worker.ts";
import { useRun } from "../state.ts";

/** The journal so far. It throws rather than give a text that would not load. */
async function scenarioText(): Promise<string> {
  const { steps, seed } = await worker.ask((host) => host.record());
  const { deployment } = useProject.getState();
  const plan = useRun.getState().cluster?.plan;
  if (!plan || steps.length === 0) throw new Error("Nothing has been done up to this time.");
  const text = writeScenario({ deployment, on: "sim", seed, steps });
  const [problem] = loadScenario("", text, plan, deployment).diagnostics;
  if (problem) throw new Error(`This cannot be a scenario: ${problem.message}.`);
  return text;
}

export function SaveScenarioDialog() {
  const [name, setName] = useState("");
  const [problem, setProblem] = useState<string>();
  const recorded = useAnswer(undefined, scenarioText);

  const stem = name
    .trim()
    .replace(/\.yaml$/, "")
    .replace(/\s+/g, "-");
  const submit = (event: SubmitEvent) => {
    event.preventDefault();
    const refusal = isValidName(stem)
      ? createFile(`tests/${stem}.yaml`, recorded.value)
      : "Start with a letter, and go on with letters, digits, - and _.";
    if (refusal) setProblem(refusal);
    else closeDialog();
  };

  return (
    <Modal title="Save as scenario" className="save-scenario" onClose={closeDialog}>
      <form onSubmit={submit}>
        <p className="muted">
          What you did becomes a test, which expects the answers that you got.
        </p>
        <div className="fields">
          <TextField
            label="Name"
            placeholder="lost-link"
            note={<code>tests/{stem || "NAME"}.yaml</code>}
            value={name}
            problem={problem}
            onChange={({ target }) => {
              setName(target.value);
              setProblem(undefined);
            }}
          />
        </div>
        {recorded.problem ? (
          <Problem text={recorded.problem} />
        ) : (
          <textarea
            className="listing"
            aria-label="Scenario"
            readOnly
            value={recorded.value ?? ""}
          />
        )}
        <DialogFooter onCancel={closeDialog} disabled={!stem || !recorded.value}>
          Save
        </DialogFooter>
      </form>
    </Modal>
  );
}
