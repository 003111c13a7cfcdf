import { conditionFields, type LinkConditions, type NetworkPart } from "@ambience/manifest-model";
import { type SubmitEvent, useState } from "react";
import { DialogFooter } from "../../controls/DialogFooter.tsx";
import { TextField } from "../../controls/fields.tsx";
import { Modal } from "../../controls/Modal.tsx";
import { closeDialog, complain } from "../../shell/view.ts";
import { act } from "../playback.ts";
import { usePlayback } from "../playback-state.ts";
import { useRun } from "../state.ts";
import { conditionsOf, nameOf } from "./breakables.ts";

export function DegradeDialog({ part }: { part: NetworkPart }) {
  const usual = useRun(({ cluster }) =>
    cluster?.plan.networks.find(({ name }) => name === part.network),
  );
  const [texts, setTexts] = useState(() =>
    Object.fromEntries(conditionsOf(part, usePlayback.getState().faults)),
  );
  const fields = conditionFields.map((field) => {
    const text = texts[field.key]?.trim();
    const value = text ? field.quantity.parse(text) : undefined;
    const problem = text && value === undefined ? `Write ${field.quantity.expected}.` : undefined;
    return { ...field, value, problem };
  });
  const given = fields.filter(({ value }) => value !== undefined);

  const submit = (event: SubmitEvent) => {
    event.preventDefault();
    const conditions: Partial<LinkConditions> = {};
    for (const { name, value } of given) conditions[name] = value;
    act({ type: "degrade", ...part, conditions }).catch(complain);
    closeDialog();
  };

  return (
    <Modal title={`Degrade ${nameOf(part)}`} onClose={closeDialog}>
      <form onSubmit={submit}>
        <p className="muted">
          This holds until you heal it. What you leave empty stays as the deployment has it.
        </p>
        <div className="fields">
          {fields.map(({ key, name, format, problem }) => (
            <TextField
              key={key}
              label={key}
              value={texts[key] ?? ""}
              placeholder={usual && format(usual[name])}
              problem={problem}
              onChange={({ target }) => setTexts({ ...texts, [key]: target.value })}
            />
          ))}
        </div>
        <DialogFooter
          onCancel={closeDialog}
          disabled={given.length === 0 || fields.some(({ problem }) => problem)}
        >
          Degrade
        </DialogFooter>
      </form>
    </Modal>
  );
}
