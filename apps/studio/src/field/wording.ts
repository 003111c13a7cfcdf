// How the studio speaks of the field. The sentences that the command shares are in @ambience/rollout.

import { counted } from "@ambience/basics";
import type { Journal, NodePreview, NodeProgress } from "@ambience/rollout";
import type { NodeStatus, ReleaseSummary, RolloutStatus } from "@ambience/studio-api";

/** It is coarse, so that a canvas of healthy nodes stays still. */
export function formatAge(millis: number): string {
  const seconds = millis / 1000;
  if (seconds < 20) return "just now";
  if (seconds < 60) return `${Math.floor(seconds / 10) * 10} s ago`;
  if (seconds < 3600) return `${Math.floor(seconds / 60)} min ago`;
  if (seconds < 48 * 3600) return `${Math.floor(seconds / 3600)} h ago`;
  return `${Math.floor(seconds / (24 * 3600))} days ago`;
}

export function formatPeriod(millis: number): string {
  const seconds = millis / 1000;
  if (seconds < 120) return `${+seconds.toFixed(3)} s`;
  return seconds < 7200 ? `${+(seconds / 60).toFixed(1)} min` : `${+(seconds / 3600).toFixed(1)} h`;
}

export function formatShare({ sent, total }: { sent: number; total: number }): string {
  return `${Math.floor((100 * sent) / (total || 1))}%`;
}

export const healthTitles: Record<NodeStatus["health"], string> = {
  healthy: "healthy",
  changing: "updating",
  failing: "failing",
  silent: "silent",
  "by-hand": "to be flashed",
  unwatched: "not watched",
};

export const progressTitles: Record<NodeProgress["state"], string> = {
  waiting: "waiting",
  working: "updating",
  settling: "checking its health",
  done: "healthy",
  failed: "failed",
  undoing: "going back",
  undone: "went back",
  stranded: "did not go back",
};

const methods: Record<Exclude<NodePreview["method"], "groups">, string> = {
  none: "Unchanged",
  table: "Its table only. Every service keeps running",
  restart: "A restart",
  mesh: "An update through the mesh, and a restart",
  "by-hand": "Flash it by hand",
  start: "Starts",
  stop: "Stops",
};

export function describeMethod(
  { method, groups }: NodePreview,
  platform: string | undefined,
): string {
  if (method === "groups") {
    return `Only the group${groups.length > 1 ? "s" : ""} ${groups.join(", ")}. The rest keeps running`;
  }
  return method === "by-hand" && platform === "browser" ? "No agent runs it" : methods[method];
}

export function isRunning(rollout: RolloutStatus | undefined): boolean {
  const state = rollout?.progress.journal.state;
  return state === "rolling-out" || state === "rolling-back";
}

/** For where there is room for a word or two. */
export function briefProgress({ progress: { journal, waves } }: RolloutStatus): string {
  if (journal.state === "rolling-back") return "rolling back";
  return journal.wave < waves.length ? `wave ${journal.wave + 1}/${waves.length}` : "checking";
}

/** A sentence on how a rollout stands. */
export function headlineOf({ from, to, progress: { journal, waves } }: RolloutStatus): string {
  const { state, wave, failure, stranded } = journal;
  const cause = `Release ${to} ${failure?.kind === "cancelled" ? "was cancelled" : "failed"}`;
  switch (state) {
    case "rolling-out":
      return wave < waves.length
        ? `Rolling out release ${to}: wave ${wave + 1} of ${waves.length}.`
        : `Rolling out release ${to}: a last check of every node.`;
    case "finished":
      return `Release ${to} is deployed.`;
    case "rolling-back":
      return `${cause}. ${from === undefined ? "Stopping its nodes" : `Rolling back to release ${from}`}.`;
    case "rolled-back": {
      const end = from === undefined ? "its nodes were stopped" : `rolled back to release ${from}`;
      const but = stranded.length > 0 ? `, but for ${counted(stranded.length, "node")}` : "";
      return `${cause}, and ${from === undefined ? "" : "was "}${end}${but}.`;
    }
  }
}

const outcomes: Record<Journal["state"], string> = {
  "rolling-out": "rolling out",
  "rolling-back": "rolling back",
  finished: "replaced",
  "rolled-back": "rolled back",
};

export function describeOutcome({ number, outcome }: ReleaseSummary, current?: number): string {
  return number === current ? "deployed" : outcomes[outcome];
}
