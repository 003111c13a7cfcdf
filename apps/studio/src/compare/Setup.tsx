import { platformNamed, seedOf, seeds } from "@ambience/manifest-model";
import { countPlacements, maxPlacements, objectionTo } from "@ambience/wasm-node";
import { ChoiceField, SettingField } from "../controls/fields.tsx";
import { Ticks } from "../controls/Ticks.tsx";
import { nameOf } from "../files/paths.ts";
import { useProject } from "../project/project.ts";
import { stopJob, useActivity } from "../scenarios/job.ts";
import { runnableScenarios } from "../scenarios/tests.ts";
import { choiceIn, chosenScenario, startComparison, useCompare } from "./comparing.ts";

function chooseSeed(text: string): string | undefined {
  const seed = seeds.parse(text.trim());
  if (seed === undefined && text.trim()) return `Give ${seeds.expected}.`;
  useCompare.setState({ seed });
  return undefined;
}

export function Setup() {
  const project = useProject();
  const state = useCompare();
  const isRunning = useActivity("comparison") !== undefined;
  const { manifest } = project.model;
  const choice = choiceIn(manifest, state);
  const objection = objectionTo(choice, manifest);
  const scenario = chosenScenario();
  return (
    <div className="compare-setup">
      <fieldset disabled={isRunning} className="choices">
        <Ticks
          legend="Services to move"
          options={manifest.instances.map(({ name, in: place }) => ({
            name,
            detail: `in ${place}`,
          }))}
          chosen={choice.instances}
          onTick={(name, isTicked) => {
            const others = choice.instances.filter((each) => each !== name);
            useCompare.setState({ instances: isTicked ? [...others, name] : others });
          }}
        />
        <Ticks
          legend="Places to try"
          options={[
            ...manifest.nodes.map((each) => ({
              ...each,
              detail: platformNamed(each.platform)?.title,
            })),
            ...manifest.groups.map((each) => ({ ...each, detail: `group on ${each.node}` })),
          ]}
          chosen={choice.places}
          onTick={(name, isTicked) =>
            useCompare.setState({ ticked: new Map(state.ticked).set(name, isTicked) })
          }
        />
      </fieldset>
      <fieldset disabled={isRunning} className="fields">
        <ChoiceField
          label="Scenario"
          value={scenario?.file ?? ""}
          options={runnableScenarios(project).map(({ file }) => ({
            value: file,
            label: nameOf(file),
          }))}
          onChoose={(file) => useCompare.setState({ scenario: file })}
        />
        <SettingField
          label="Seed"
          value={state.seed?.toString() ?? ""}
          placeholder={String(seedOf(scenario))}
          onCommit={chooseSeed}
        />
        <label
          className="row whole"
          title="Builds the real image of each board that gets a service"
        >
          <input
            type="checkbox"
            checked={state.checksFit}
            onChange={({ target }) => useCompare.setState({ checksFit: target.checked })}
          />
          Check that real images fit
        </label>
      </fieldset>
      <button
        type="button"
        className={isRunning ? "button" : "button primary"}
        disabled={!isRunning && objection !== undefined}
        onClick={isRunning ? stopJob : startComparison}
      >
        {isRunning ? "Stop" : "Compare"}
      </button>
      <p className="caption" role="status" aria-label="Placements to try">
        {objection ??
          `${countPlacements(choice, manifest)} placements, of at most ${maxPlacements}.`}
      </p>
    </div>
  );
}
