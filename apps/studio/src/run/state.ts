import type { Diagnostic } from "@ambience/lidl-lang";
import type { Plan, ProjectFiles } from "@ambience/manifest-model";
import type { ImageSummary, InvitationsEvent, LiveStart } from "@ambience/studio-api";
import { create } from "zustand";
import { changedPaths, useProject } from "../project/project.ts";
import type { BuildProgress } from "../server.ts";

export type Mode = "simulate" | "live";

type BuildState =
  | { phase: "idle" }
  | { phase: "building"; progress?: BuildProgress }
  | { phase: "built"; millis: number }
  /** The project has errors, or the build or the cluster failed or was cancelled. */
  | { phase: "stopped"; message: string; failed: boolean };

export interface RunState {
  mode: Mode;
  build: BuildState;
  /** The latest build's progress messages. */
  steps: string[];
  /** What the compiler said in the latest build, and in the latest one for flashing or deploying. */
  compileProblems: Diagnostic[];
  flashProblems: Diagnostic[];
  images: ImageSummary[];
  /** Real images, by node, that were built from the present sources. */
  boardImages: ReadonlyMap<string, ImageSummary>;
  /** What runs now, and the text that it was built from. */
  cluster?: { plan: Plan; sources: ProjectFiles };
  /** What a live cluster has in this tab, and on the server's ports. */
  live?: LiveStart;
  /** The `browser` nodes that a live cluster is to leave to other tabs. */
  invited: string[];
  /** Their links, while it runs. */
  invitations?: InvitationsEvent["invitations"];
  /** The nodes that are up in a class mesh. */
  peers?: string[];
  running: readonly string[];
  micros?: number;
}

export const useRun = create<RunState>(() => ({
  mode: "simulate",
  build: { phase: "idle" },
  steps: [],
  compileProblems: [],
  flashProblems: [],
  images: [],
  boardImages: new Map(),
  invited: [],
  running: [],
}));

/** The node's own image, rather than the simulator's, if one was built from the present sources. */
export function useRealImageOf(node: string): ImageSummary | undefined {
  return useRun(
    ({ mode, images, boardImages }) =>
      boardImages.get(node) ??
      (mode === "live" ? images.find((each) => each.node === node) : undefined),
  );
}

/** Whether what runs was built from other text than the project's. */
export function useIsOutOfDate(): boolean {
  const sources = useProject((state) => state.sources);
  const builtFrom = useRun(({ cluster }) => cluster?.sources);
  return builtFrom !== undefined && changedPaths(builtFrom, sources).length > 0;
}
