// Where the user is in the Deploy dialog, and the preview that it shows.

import { hasErrors } from "@ambience/lidl-lang";
import { defaultLimits } from "@ambience/rollout";
import type { Enrolment, PreviewRequest } from "@ambience/studio-api";
import { create } from "zustand";
import { useProject } from "../project/project.ts";
import { saveForBuilding } from "../run/builds.ts";
import { useRun } from "../run/state.ts";
import type { BuildProgress } from "../server.ts";
import { notify, showDialog, useView } from "../shell/view.ts";
import { buildPreview, startRollout } from "./requests.ts";
import { useField } from "./state.ts";
import { headlineOf, isRunning } from "./wording.ts";

export type DeployTab = "Hosts" | "Changes" | "Rollout" | "Releases";

interface Deploying {
  tab: DeployTab;
  /** The release to go back to. Without one, the drawing is deployed. */
  earlier?: number;
  /** How long each wave's nodes must run with no crash. */
  settleMicros: number;
  /** The last code that was made. It outlasts the dialog, as the host may take a while to set up. */
  enrolment?: Enrolment;
}

export const useDeploying = create<Deploying>(() => ({
  tab: "Hosts",
  settleMicros: defaultLimits.settleMicros,
}));

export const forgetEnrolment = () => useDeploying.setState({ enrolment: undefined });

function nextStep(): DeployTab {
  const { rollout, agents } = useField.getState().field;
  if (isRunning(rollout)) return "Rollout";
  return agents.length === 0 ? "Hosts" : "Changes";
}

export function showDeploying(tab = nextStep(), earlier?: number): void {
  useDeploying.setState({ tab, earlier });
  showDialog({ kind: "deploy" });
}

/** Of the text that the user sees, or of an earlier release. */
export async function preview(
  what: PreviewRequest,
  signal: AbortSignal,
  onProgress: (progress: BuildProgress) => void,
): ReturnType<typeof buildPreview> {
  if ("release" in what) return buildPreview(what, signal, onProgress);
  const { diagnostics } = useProject.getState().project;
  if (hasErrors(diagnostics)) return { type: "failed", diagnostics };
  await saveForBuilding();
  const { sources } = useProject.getState();
  const outcome = await buildPreview(what, signal, onProgress);
  if (sources === useProject.getState().sources) {
    useRun.setState({ flashProblems: outcome.diagnostics });
  }
  return outcome;
}

export async function deploy(previewId: string): Promise<void> {
  const rollout = await startRollout(previewId, useDeploying.getState().settleMicros);
  // The answer can overtake the hub's own word, and the last rollout's outcome must not show meanwhile.
  useField.setState(({ field }) => {
    const isKnown = field.rollout?.progress.journal.id === rollout.progress.journal.id;
    return isKnown ? {} : { field: { ...field, rollout } };
  });
  useDeploying.setState({ tab: "Rollout", earlier: undefined });
}

/** Says how a rollout ended, unless the user is looking at it. */
export function announceOutcomes(): void {
  useField.subscribe(({ field: { rollout } }, before) => {
    if (!rollout || isRunning(rollout) || !isRunning(before.field.rollout)) return;
    if (useView.getState().dialog?.kind !== "deploy") notify(headlineOf(rollout));
  });
}
