import { defaultValue, type Procedure, typeName } from "@ambience/lidl-lang";
import { devicesOf, registriesOf, type ScenarioStep } from "@ambience/manifest-model";
import { Play } from "lucide-react";
import type { SubmitEvent } from "react";
import { ChoiceField, TextField } from "../controls/fields.tsx";
import { useProject } from "../project/project.ts";
import { isAnothers } from "../project/venue.ts";
import { useIsOutOfDate, useRun } from "../run/state.ts";
import { Caller } from "./Caller.tsx";
import { makeCall, useCalls } from "./calls.ts";
import { PastCalls } from "./PastCalls.tsx";
import { assemble, choicesOf, type Leaf, leavesOf, readText, textOf, valueAt } from "./values.ts";

const callsIn = (steps: ScenarioStep[]) => steps.filter((step) => step.type === "call");

function CallForm({ instance, procedure }: { instance: string; procedure: Procedure }) {
  const texts = useCalls((state) => state.texts);
  const canCall = useRun(
    ({ cluster, build }) => cluster !== undefined || build.phase === "building",
  );
  const isBuilding = useRun(({ build }) => build.phase === "building");
  const isOutOfDate = useIsOutOfDate() && !isBuilding;
  // A scenario's arguments are a better start than zeros.
  const example = useProject(({ scenarios }) =>
    callsIn(scenarios.steps).find(
      (step) => step.instance === instance && step.procedure === procedure.name,
    ),
  );

  const keyOf = ({ path }: Leaf) => [instance, procedure.name, ...path].join(".");
  const textIn = (leaf: Leaf) =>
    texts[keyOf(leaf)] ?? textOf(valueAt(example?.with, leaf.path) ?? defaultValue(leaf.type));
  const read = (leaf: Leaf) => readText(leaf.type, textIn(leaf));
  const leaves = leavesOf(procedure.parameters);

  const submit = (event: SubmitEvent) => {
    event.preventDefault();
    const values = assemble(procedure.parameters, (leaf) => {
      const reading = read(leaf);
      return "value" in reading ? reading.value : textIn(leaf);
    });
    void makeCall({ instance, procedure, with: values });
  };

  return (
    <form className="fields" aria-label="Arguments" onSubmit={submit}>
      <Caller />
      {leaves.map((leaf) => {
        const key = keyOf(leaf);
        const { problem } = read(leaf);
        const field = {
          label: leaf.path.join("."),
          detail: typeName(leaf.type),
          value: textIn(leaf),
          problem,
        };
        const set = (text: string) => useCalls.setState({ texts: { ...texts, [key]: text } });
        const choices = choicesOf(leaf.type);
        return choices ? (
          <ChoiceField key={key} {...field} options={choices} onChoose={set} />
        ) : (
          <TextField key={key} {...field} onChange={({ target }) => set(target.value)} />
        );
      })}
      <div className="call-button">
        <button
          type="submit"
          className="button primary"
          disabled={!canCall || leaves.some((leaf) => read(leaf).problem)}
        >
          <Play size={13} />
          Call
        </button>
        <span className="caption clipped">
          {!canCall && "Nothing is running."}
          {isOutOfDate && "What runs is older than your edits."}
          {canCall && !isOutOfDate && <code>→ {typeName(procedure.result)}</code>}
        </span>
      </div>
    </form>
  );
}

export function CallPanel() {
  const { manifest, services } = useProject(({ model }) => model);
  const example = useProject(({ scenarios }) => callsIn(scenarios.steps)[0]);
  const chosenInstance = useCalls((state) => state.instance) ?? example?.instance;
  const chosenProcedure = useCalls((state) => state.procedure) ?? example?.procedure;
  const plan = useRun(({ mode, cluster }) => (mode === "live" ? cluster?.plan : undefined));
  const running = useRun(({ cluster }) => cluster?.plan.instances);
  // Of the rest of a class mesh, a seat may call only what is exported.
  const isInReach = (name: string) =>
    !plan?.instances.some((each) => each.name === name && isAnothers(each.node)) ||
    plan.exports.some(({ instance }) => instance === name);

  const instances = [
    ...manifest.instances.map(({ name, service }) => {
      return { name, implements: services.find((each) => each.name === service)?.implements };
    }),
    ...manifest.imports,
    ...devicesOf(manifest).filter(({ isInUse }) => isInUse),
    ...registriesOf(manifest).filter(({ name }) => running?.some((each) => each.name === name)),
  ].filter(({ name }) => isInReach(name));
  const instance = instances.find(({ name }) => name === chosenInstance) ?? instances[0];
  if (!instance) return <p className="empty">Put a service on a node, then call it from here.</p>;
  const procedures = instance.implements?.procedures ?? [];
  const procedure = procedures.find(({ name }) => name === chosenProcedure) ?? procedures[0];

  return (
    <div className="call">
      <div className="fields callee">
        <ChoiceField
          label="Service"
          value={instance.name}
          options={instances.map(({ name }) => name)}
          onChoose={(name) => useCalls.setState({ instance: name })}
        />
        <ChoiceField
          label="Procedure"
          value={procedure?.name ?? "(none)"}
          options={procedures.map(({ name }) => name)}
          onChoose={(name) => useCalls.setState({ procedure: name })}
        />
      </div>
      {procedure && <CallForm instance={instance.name} procedure={procedure} />}
      <PastCalls />
    </div>
  );
}
