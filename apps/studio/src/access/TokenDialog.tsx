import { messageOf } from "@ambience/basics";
import { explain, narrow, type Token, TokenError } from "@ambience/caplets";
import { type LimitError, type Plan, proceduresOf, tokenLimits } from "@ambience/manifest-model";
import { Fragment, type SubmitEvent, useState } from "react";
import { DialogFooter } from "../controls/DialogFooter.tsx";
import { ChoiceField, TextField } from "../controls/fields.tsx";
import { Modal } from "../controls/Modal.tsx";
import { Problem } from "../controls/Problem.tsx";
import { useProject } from "../project/project.ts";
import { showTab } from "../shell/panes.ts";
import { closeDialog } from "../shell/view.ts";
import { authority } from "./authority.ts";
import { type HeldToken, hold } from "./held.ts";
import { KeysNote } from "./KeysNote.tsx";
import { blankForm, limitsOf, mistakesIn, type TokenForm } from "./token-form.ts";
import { describeMistake, exampleCondition } from "./wording.ts";

function Excerpt({ mistake }: { mistake: LimitError | undefined }) {
  if (!mistake?.excerpt) return null;
  const { text, start, end } = mistake.excerpt;
  return (
    <code className="field-note excerpt">
      {text.slice(0, start)}
      <mark>{text.slice(start, end) || " "}</mark>
      {text.slice(end)}
    </code>
  );
}

function Form({ plan, parent }: { plan: Plan; parent: Token | undefined }) {
  const first = plan.exports[0]?.instance ?? plan.instances.find(({ device }) => !device)?.name;
  const [instance, setInstance] = useState(parent?.instance ?? first ?? "");
  const [identity, setIdentity] = useState("");
  const [form, setForm] = useState({ ...blankForm, expires: parent ? "" : "1h" });
  const [failure, setFailure] = useState<string>();
  const [isBusy, setBusy] = useState(false);
  const change = (changes: Partial<TokenForm>) => {
    setFailure(undefined);
    setForm({ ...form, ...changes });
  };

  const inherited = parent && explain(parent).effective.allow;
  // A token from elsewhere can be narrowed too, though its names go unchecked.
  const declared = proceduresOf(plan, instance);
  const target = declared && { plan, instance, inherited };
  const names = inherited ?? declared?.map(({ name }) => name) ?? [];
  const mistakes = mistakesIn(form, names, target);
  // There is always a blank one, for the next.
  const conditions = form.where.at(-1) === "" ? form.where : [...form.where, ""];
  const example = declared?.find((each) => exampleCondition(each));

  const submit = async (event: SubmitEvent) => {
    event.preventDefault();
    const limits = limitsOf(form, names);
    setBusy(true);
    try {
      hold(
        parent
          ? narrow(parent, tokenLimits(limits, target, authority().now()))
          : await authority().mint(
              { instance, identity: identity.trim() || undefined, limits },
              plan,
            ),
      );
      closeDialog();
      showTab("Access");
    } catch (error) {
      setFailure(error instanceof TokenError ? describeMistake(error) : messageOf(error));
    }
    setBusy(false);
  };

  const text = (part: "expires" | "address" | "holder", label: string, placeholder: string) => (
    <TextField
      {...{ label, placeholder }}
      value={form[part]}
      problem={mistakes[part] && describeMistake(mistakes[part])}
      onChange={({ target }) => change({ [part]: target.value })}
    />
  );

  return (
    <form onSubmit={submit}>
      <div className="fields">
        {!parent && (
          <ChoiceField
            label="For the service"
            value={instance}
            options={plan.instances.map(({ name }) => name)}
            onChoose={(name) => {
              setInstance(name);
              change({ withheld: [] });
            }}
          />
        )}
        <span aria-hidden>May call</span>
        <fieldset className="procedures" aria-label="May call">
          {names.map((name) => (
            <label key={name} className="row">
              <input
                type="checkbox"
                checked={!form.withheld.includes(name)}
                onChange={({ target }) => {
                  const others = form.withheld.filter((each) => each !== name);
                  change({ withheld: target.checked ? others : [...others, name] });
                }}
              />
              <code>{name}</code>
            </label>
          ))}
        </fieldset>
        {conditions.map((condition, index) => {
          const mistake = mistakes.where[index];
          return (
            <Fragment key={index}>
              <TextField
                label={index === 0 ? "Only if" : "And if"}
                placeholder={
                  example && index === 0
                    ? `always, or such as ${example.name}: ${exampleCondition(example)}`
                    : "always"
                }
                value={condition}
                problem={mistake && describeMistake(mistake)}
                onChange={({ target }) => change({ where: conditions.with(index, target.value) })}
              />
              <Excerpt mistake={mistake} />
            </Fragment>
          );
        })}
        {text("expires", "Expires in", parent ? "no sooner than it does" : "never")}
        <ChoiceField
          label="From the node"
          value={form.node}
          options={[{ value: "", label: "any" }, ...plan.nodes.map(({ name }) => name)]}
          onChoose={(node) => change({ node })}
        />
        {text("address", "From the address", "any, or such as 10.0.0.0/8")}
        {text("holder", "Held by", "anyone, or an identity's name")}
        {!parent && (
          <TextField
            label="Proves the identity"
            placeholder="none"
            note={
              identity.trim() &&
              "It will allow nothing itself. It goes with a token that is held by this name."
            }
            value={identity}
            onChange={({ target }) => setIdentity(target.value)}
          />
        )}
      </div>
      <Problem text={failure} />
      <DialogFooter
        onCancel={closeDialog}
        disabled={isBusy || Object.values(mistakes).flat().some(Boolean)}
      >
        {parent ? "Narrow" : "Mint"}
      </DialogFooter>
    </form>
  );
}

/** Mints a token, or derives a narrower one from `parent`. */
export function TokenDialog({ parent }: { parent?: HeldToken }) {
  const plan = useProject(({ project }) => project.plan);
  return (
    <Modal
      title={parent ? `Narrow token ${parent.number}` : "Mint a token"}
      className="token-dialog"
      onClose={closeDialog}
    >
      {parent ? (
        <p className="muted">
          The new token keeps every limit of this one, and adds these. That takes no key.
        </p>
      ) : (
        <KeysNote />
      )}
      {plan ? (
        <Form plan={plan} parent={parent?.token} />
      ) : (
        <p className="danger">Mend the project's errors first.</p>
      )}
    </Modal>
  );
}
