// Keeps a cluster running: saves, builds and restarts as the project changes.

import { delay, messageOf } from "@ambience/basics";
import { hasErrors } from "@ambience/lidl-lang";
import type { CallRequest, TokenCall } from "@ambience/wasm-node";
import { remember } from "../flash/known-boards.ts";
import { documents, isReadOnly, sync, useProject } from "../project/project.ts";
import { venue } from "../project/venue.ts";
import { unreachable } from "../server.ts";
import { saveObstacle } from "./builds.ts";
import { goLive, halt, onFailure, simulate, stopCluster } from "./cluster-life.ts";
import { worker } from "./cluster-worker.ts";
import { type LiveMemory, newLiveKey, recallLive } from "./live-memory.ts";
import { usePlayback } from "./playback-state.ts";
import { type Mode, useRun } from "./state.ts";
import type { CallResult } from "./worker/reports.ts";

/** A build waits this long after a key, for the next one. It does not wait after a gesture. */
const typingDelay = 250;

/** Aborted when a newer attempt to build and start takes over. */
let attempt = new AbortController();
/** False once a live cluster is up: it has state that an edit must not wipe unasked. */
let followsEdits = true;
let retryOnceSaved = false;

function onSettled(isUp: boolean): void {
  followsEdits = !isUp;
}

/** Builds the project and starts it afresh. A simulation runs on until its successor is built. */
async function launch(waitMillis = 0): Promise<void> {
  attempt.abort();
  attempt = new AbortController();
  followsEdits = true;
  retryOnceSaved = false;
  const { signal } = attempt;
  const { mode } = useRun.getState();
  const { project, sources } = useProject.getState();

  if (hasErrors(project.diagnostics)) {
    useRun.setState({ compileProblems: [] });
    return halt("The project has errors.");
  }
  if (project.plan?.nodes.length === 0) {
    stopCluster();
    return useRun.setState({ build: { phase: "idle" }, images: [], compileProblems: [] });
  }

  if (mode === "live") stopCluster();
  useRun.setState({ build: { phase: "building" }, steps: [] });
  try {
    await delay(waitMillis);
    signal.throwIfAborted();
    const began = performance.now();
    await sync.flush();
    signal.throwIfAborted();
    const obstacle = saveObstacle();
    retryOnceSaved = obstacle !== undefined;
    if (obstacle) halt(obstacle);
    else if (mode === "live")
      await goLive({ key: newLiveKey(), sources }, { how: "start", began, onSettled });
    else await simulate(sources, signal, began);
  } catch (error) {
    if (signal.aborted) return;
    halt(messageOf(error));
    retryOnceSaved = messageOf(error) === unreachable;
  }
}

/** A reloaded page goes back to the cluster that it left running. */
function rejoin(live: LiveMemory): void {
  followsEdits = false;
  useRun.setState({ mode: "live", build: { phase: "building" } });
  goLive(live, { how: "rejoin", began: performance.now(), onSettled }).catch((error) =>
    halt(messageOf(error)),
  );
}

export function restart(): void {
  void launch();
}

export function cancelBuild(): void {
  attempt.abort();
  if (useRun.getState().mode === "live") stopCluster();
  halt("The build was cancelled.", false);
}

export function setMode(mode: Mode): void {
  if (mode === useRun.getState().mode) return;
  stopCluster();
  useRun.setState({ mode, images: [] });
  usePlayback.setState({ paused: false });
  restart();
}

/** Goes live, afresh if need be, with these boards on this tab's serial ports or else emulated. */
export function runBoards(nodes: string[], how: "plugged" | "emulated"): void {
  const isPlugged = how === "plugged";
  for (const node of nodes) remember(node, { isPlugged });
  const { mode, live } = useRun.getState();
  if (mode !== "live") setMode("live");
  else if (nodes.some((node) => live?.plugged.includes(node) !== isPlugged)) restart();
}

/** Starts the live cluster afresh, with this node left to a tab that joins by a link, or not. */
export function setInvited(node: string, isInvited: boolean): void {
  const others = useRun.getState().invited.filter((each) => each !== node);
  useRun.setState({ invited: isInvited ? [...others, node] : others });
  restart();
}

/** What the user does during a build is meant for what is being built, so it waits for this. */
export function built(): Promise<void> {
  return new Promise<void>((resume) => {
    const check = () => {
      if (useRun.getState().build.phase === "building") return;
      unsubscribe();
      resume();
    };
    const unsubscribe = useRun.subscribe(check);
    check();
  });
}

export async function call(request: CallRequest | TokenCall) {
  await built();
  return worker.ask<CallResult>((host) => host.call(request));
}

export function readMetrics() {
  return worker.ask((host) => host.metrics());
}

export function keepRunning(): void {
  worker.onFailure = onFailure;
  useProject.subscribe(({ sources }, previous) => {
    if (sources === previous.sources) return;
    useRun.setState(({ compileProblems }) => ({
      // In a file that has changed, they would point at the wrong text.
      compileProblems: compileProblems.filter(
        ({ file }) => sources.get(file) === previous.sources.get(file),
      ),
      flashProblems: [],
      boardImages: new Map(),
    }));
    const typed = documents.store.getState().undoSteps.at(-1)?.typedAt !== undefined;
    if (followsEdits) void launch(typed ? typingDelay : 0);
  });
  const retry = () => retryOnceSaved && !saveObstacle() && restart();
  documents.store.subscribe(retry);
  sync.store.subscribe(retry);
  // A seat has nothing on the server to go back to, but the mesh, which starting joins.
  const live = isReadOnly() || venue.seat ? undefined : recallLive();
  if (live) rejoin(live);
  else restart();
}
