// Keeps a cluster running: saves, builds and restarts as the project changes.

import { delay, messageOf } from "@ambience/basics";
import { hasErrors } from "@ambience/lidl-lang";
import type { Plan, ProjectFiles } from "@ambience/manifest-model";
import type { ImageSummary, LiveStart } from "@ambience/studio-api";
import type { CallRequest, TokenCall } from "@ambience/wasm-node";
import { proxy, transfer } from "comlink";
import { boardNodes, recordOf, remember } from "../flash/known-boards.ts";
import { venue } from "../mesh/venue.ts";
import { documents, isReadOnly, sync, useProject } from "../project/project.ts";
import { type BuildOutcome, type BuildProgress, build, unreachable } from "../server.ts";
import { notify } from "../shell/view.ts";
import { failureOf, saveObstacle } from "./builds.ts";
import { worker } from "./cluster-worker.ts";
import {
  forgetLive,
  type LiveMemory,
  newLiveKey,
  recallLive,
  rememberLive,
} from "./live-memory.ts";
import { clearLogs, onReport } from "./observed.ts";
import { noStanding, onPlayback, settingsOf, usePlayback } from "./playback-state.ts";
import { holdPorts } from "./serial/ports.ts";
import { type Mode, useRun } from "./state.ts";
import type { LiveNews } from "./worker/live-cluster.ts";
import type { CallResult } from "./worker/reports.ts";

/** A build waits this long after a key, for the next one. It does not wait after a gesture. */
const typingDelay = 250;
const maxSteps = 200;

/** Aborted when a newer attempt to build and start takes over. */
let attempt = new AbortController();
/** Aborted when the cluster is stopped or replaced, after which its messages are ignored. */
let life = new AbortController();
/** False once a live cluster is up: it has state that an edit must not wipe unasked. */
let followsEdits = true;
let retryOnceSaved = false;

function halt(message: string, failed = true): void {
  useRun.setState({ build: { phase: "stopped", message, failed } });
}

function stopCluster(): void {
  forgetLive();
  life.abort();
  void worker.stop();
  usePlayback.setState(noStanding);
  useRun.setState({
    cluster: undefined,
    live: undefined,
    invitations: undefined,
    peers: undefined,
    running: [],
    micros: undefined,
  });
}

/**
 * Ends the last cluster's life and begins another's, unless a newer one overtakes it. Callbacks
 * given to `whileAlive` fall silent when it ends.
 */
async function beginLife() {
  life.abort();
  life = new AbortController();
  const { signal } = life;
  await worker.stop();
  signal.throwIfAborted();
  clearLogs();
  usePlayback.setState(noStanding);
  return function whileAlive<T, R>(listener: (value: T) => R) {
    return proxy((value: T) => (signal.aborted ? undefined : listener(value)));
  };
}

function onProgress(progress: BuildProgress): void {
  useRun.setState(({ steps }) => ({
    build: { phase: "building", progress },
    steps:
      steps.at(-1) === progress.message ? steps : [...steps, progress.message].slice(-maxSteps),
  }));
}

function onOutcome(outcome: BuildOutcome): void {
  useRun.setState({ compileProblems: outcome.diagnostics });
  if (outcome.type === "built") useRun.setState({ images: outcome.images });
  else halt(failureOf(outcome));
}

function onFailure(message: string): void {
  stopCluster();
  halt(message);
}

function finish(began: number): void {
  useRun.setState({ build: { phase: "built", millis: performance.now() - began } });
}

async function startSimulation(plan: Plan, images: ImageSummary[], sources: ProjectFiles) {
  const whileAlive = await beginLife();
  useRun.setState({ cluster: { plan, sources } });
  const { seed } = usePlayback.getState();
  const start = { plan, images, seed, settings: settingsOf(usePlayback.getState()) };
  await worker
    .ask((host) =>
      host.simulate(start, whileAlive(onReport), whileAlive(onPlayback), whileAlive(onFailure)),
    )
    .catch(whileAlive((error) => onFailure(messageOf(error))));
}

async function simulate(sources: ProjectFiles, signal: AbortSignal, began: number) {
  const { deployment } = useProject.getState();
  const outcome = await build(
    { sim: true, deployment },
    signal,
    (step) => signal.aborted || onProgress(step),
  );
  signal.throwIfAborted();
  onOutcome(outcome);
  if (outcome.type === "failed") return;
  await startSimulation(outcome.plan, outcome.images, sources);
  if (!signal.aborted && !life.signal.aborted) finish(began);
}

async function goLive(live: LiveMemory, how: "start" | "rejoin", began: number) {
  const whileAlive = await beginLife();
  const { key, sources } = live;
  const { signal } = life;
  const { port1: pageEnd, port2: workerEnd } = new MessageChannel();
  rememberLive(live);
  const onStarted = (start: LiveStart) => {
    useRun.setState({ live: start, invited: start.invited ?? [] });
    const plan = useRun.getState().cluster?.plan;
    if (plan) holdPorts(plan, start, pageEnd, signal);
  };
  const onNews = (news: LiveNews) => {
    if (news.type === "progress") onProgress(news);
    else if (news.type === "ended") onFailure(news.message);
    else if (news.type === "faults") usePlayback.setState({ faults: news.faults });
    else if (news.type === "refused") notify(news.message);
    else if (news.type === "ready") finish(began);
    else if (news.type === "started") onStarted(news);
    else if (news.type === "invitations") useRun.setState({ invitations: news.invitations });
    else if (news.type === "peers") useRun.setState({ peers: news.up });
    else onOutcome(news);
    if (news.type === "started" || news.type === "failed") followsEdits = news.type === "failed";
    if (news.type === "built") useRun.setState({ cluster: { plan: news.plan, sources } });
  };
  // A lab emulates no board.
  const plugged = boardNodes().filter((node) => venue.isInLab || recordOf(node)?.isPlugged);
  const { invited } = useRun.getState();
  const ticket = { key, how, plugged, invited, deployment: useProject.getState().deployment };
  await worker.ask((host) =>
    host.goLive(ticket, transfer(workerEnd, [workerEnd]), whileAlive(onReport), whileAlive(onNews)),
  );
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
    else if (mode === "live") await goLive({ key: newLiveKey(), sources }, "start", began);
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
  goLive(live, "rejoin", performance.now()).catch((error) => halt(messageOf(error)));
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
  worker.onError = () => onFailure("The simulator has failed. Reload the page.");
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
