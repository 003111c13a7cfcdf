// Has the server grade the saved files.

import { messageOf } from "@ambience/basics";
import type { ProjectFiles } from "@ambience/manifest-model";
import type { GradeEvent, ProjectInLab } from "@ambience/studio-api";
import { create } from "zustand";
import { useProject } from "../../project/project.ts";
import { saveForBuilding } from "../../run/builds.ts";
import { type BuildProgress, failureOf, outcomeOf } from "../../server.ts";
import { post, requestLab } from "../api.ts";
import { projectRoute, useLab } from "./state.ts";

interface Checking {
  running?: AbortController;
  /** Its message gives the place in the queue, too. */
  progress?: BuildProgress;
  /** Why there was no grade. */
  problem?: string;
  /** What the latest grade is of, if this page has ever shown those files. */
  gradedSources?: ProjectFiles;
}

export const useChecking = create<Checking>(() => ({}));

/** Takes in a grade that was made before this page, or on another computer. */
export function takeGrade({ grade, progress }: ProjectInLab): void {
  const isCurrent = progress?.latest !== undefined && progress.latest.gradedAt >= progress.savedAt;
  useLab.setState({ grade, progress });
  useChecking.setState({ gradedSources: isCurrent ? useProject.getState().sources : undefined });
}

async function grade(signal: AbortSignal): Promise<void> {
  await saveForBuilding();
  const { sources } = useProject.getState();
  const outcome = await outcomeOf<Exclude<GradeEvent, BuildProgress>>(
    await requestLab(`${projectRoute}/grade`, { ...post, signal }),
    (progress) => useChecking.setState({ progress }),
  );
  if (outcome.type === "failed") throw new Error(failureOf(outcome));
  useLab.setState({ grade: outcome.grade, progress: outcome.progress });
  useChecking.setState({ gradedSources: sources });
}

export async function check(): Promise<void> {
  const running = new AbortController();
  useChecking.setState({ running, progress: undefined, problem: undefined });
  await grade(running.signal).catch((error) => {
    if (!running.signal.aborted) useChecking.setState({ problem: messageOf(error) });
  });
  useChecking.setState({ running: undefined });
}
