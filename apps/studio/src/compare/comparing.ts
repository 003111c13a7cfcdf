// What the user has chosen to compare, and what has come of it.

import {
  applyEdits,
  EditError,
  type Manifest,
  moveEdits,
  movesTo,
  seedOf,
} from "@ambience/manifest-model";
import {
  type Candidate,
  type Choice,
  type Comparison,
  countPlacements,
  describePlacement,
  type Measure,
  type Placement,
} from "@ambience/wasm-node";
import { create } from "zustand";
import { editManifest } from "../project/actions.ts";
import { changedPaths, isSource, useProject } from "../project/project.ts";
import { startJob, stopJob, useJob } from "../scenarios/job.ts";
import { runnableScenarios } from "../scenarios/tests.ts";
import { closeDialog, notify, showDialog, useView } from "../shell/view.ts";

export interface Findings {
  comparison: Comparison & { seed: number };
  total: number;
  candidates: Candidate[];
  /** Why it ended early, unless the user stopped it. */
  obstacle?: string;
}

interface CompareState {
  instances: string[];
  /** The places that were ticked or unticked. Of the others, nodes are tried and groups are not. */
  ticked: ReadonlyMap<string, boolean>;
  scenario?: string;
  seed?: number;
  checksFit: boolean;
  by: Measure;
  request?: string;
  findings?: Findings;
}

export const useCompare = create<CompareState>(() => ({
  instances: [],
  ticked: new Map(),
  checksFit: true,
  by: "latency",
}));

/** Starts from the services that are selected on the canvas, if any are. */
export function openComparison(): void {
  const selected = [...useView.getState().selected.values()];
  const instances = selected.flatMap((each) => (each.kind === "instance" ? each.name : []));
  if (instances.length > 0 && !isComparing()) useCompare.setState({ instances });
  showDialog({ kind: "compare" });
}

const isComparing = () => useJob.getState().job?.kind === "comparison";

/** Less whatever has left the manifest since it was chosen. */
export function choiceIn(
  manifest: Manifest,
  { instances, ticked } = useCompare.getState(),
): Choice {
  const names = (all: { name: string }[], isChosen: (name: string) => boolean) =>
    all.map(({ name }) => name).filter(isChosen);
  return {
    instances: names(manifest.instances, (name) => instances.includes(name)),
    places: [
      ...names(manifest.nodes, (name) => ticked.get(name) ?? true),
      ...names(manifest.groups, (name) => ticked.get(name) ?? false),
    ],
  };
}

export function chosenScenario() {
  const scenarios = runnableScenarios();
  return scenarios.find(({ file }) => file === useCompare.getState().scenario) ?? scenarios[0];
}

export function startComparison(): void {
  const { files, deployment, model } = useProject.getState();
  const { seed, checksFit } = useCompare.getState();
  const scenario = chosenScenario();
  if (!scenario) return;
  const comparison = {
    ...choiceIn(model.manifest),
    ...{ files, deployment, checksFit },
    scenario: scenario.file,
    seed: seedOf(scenario, seed),
  };
  let findings: Findings = {
    comparison,
    total: countPlacements(comparison, model.manifest),
    candidates: [],
  };
  const note = (news: Partial<Findings>) => {
    findings = { ...findings, ...news };
    useCompare.setState({ findings });
  };
  const onCandidate = (one: Candidate) => note({ candidates: [...findings.candidates, one] });
  startJob(
    "comparison",
    (runner, tell, listen) => runner.compare(comparison, tell, listen(onCandidate)),
    (obstacle) => note({ obstacle }),
  );
  useCompare.setState({ findings, request: undefined });

  // The server builds what is saved, so after an edit it would build another project.
  const stopWatching = useProject.subscribe((state, before) => {
    if (state.sources === before.sources) return;
    stopJob();
    note({ obstacle: "It was stopped, because the project changed." });
  });
  const stopWaiting = useJob.subscribe(({ job }) => {
    if (job) return;
    stopWatching();
    stopWaiting();
  });
}

/** Whether anything that it depends on has changed, apart from where the chosen instances are. */
export function isOutOfDate(
  { comparison, candidates }: Findings,
  { files } = useProject.getState(),
) {
  const { deployment, scenario } = comparison;
  const matters = (path: string) => path === scenario || isSource(path, deployment);
  const changed = changedPaths(comparison.files, files).filter(matters);
  const original = candidates[0]?.placement;
  if (!original || `${changed}` !== deployment) return changed.length > 0;
  try {
    const movedBack = applyEdits(files.get(deployment) ?? "", moveEdits(original));
    return movedBack !== comparison.files.get(deployment);
  } catch (error) {
    if (error instanceof EditError) return true;
    throw error;
  }
}

export function applyPlacement(placement: Placement): void {
  const moves = movesTo(placement, useProject.getState().model.manifest);
  if (isComparing()) stopJob();
  // A refusal is a notice, which the dialog would cover.
  closeDialog();
  const label = `move ${moves.map(({ instance }) => instance).join(", ")}`;
  if (editManifest(moveEdits(moves), { label })) {
    notify(`The manifest now has ${describePlacement(moves)}. Undo takes it back.`);
  }
}
