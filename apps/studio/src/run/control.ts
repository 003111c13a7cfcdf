// Keeps a cluster running: saves, builds and restarts as the project changes.

import { hasErrors } from "@ambience/lidl-lang";
import type { Plan, ProjectFiles } from "@ambience/manifest-model";
import type { ImageSummary } from "@ambience/studio-api";
import type { CallRequest } from "@ambience/wasm-node";
import { proxy, wrap } from "comlink";
import { documents, sync, useProject } from "../project/project.ts";
import { type BuildOutcome, type BuildProgress, build, unreachable } from "../server.ts";
import { messageOf } from "../wording.ts";
import { failureOf, saveObstacle } from "./builds.ts";
import { type Mode, useRun } from "./state.ts";
import type { Host } from "./worker/host.ts";
import type { LiveNews } from "./worker/live-cluster.ts";
import { maxLogLines, type Report } from "./worker/reports.ts";

/** A build waits this long after a key, for the next one. It does not wait after a gesture. */
const typingDelay = 250;
const maxSteps = 200;

const worker = new Worker(new URL("./worker/host.ts", import.meta.url), { type: "module" });
const host = wrap<Host>(worker);

/** Aborted when a newer attempt to build and start takes over. */
let attempt = new AbortController();
/** Aborted when the cluster is stopped or replaced, after which its messages are ignored. */
let life = new AbortController();
let retryOnceSaved = false;
let lastLogId = 0;

function halt(message: string, failed = true): void {
  useRun.setState({ build: { phase: "stopped", message, failed } });
}

function stopCluster(): void {
  life.abort();
  void host.stop();
  useRun.setState({ cluster: undefined, tab: undefined, running: [], micros: undefined });
}

/** Begins a cluster's life. Callbacks given to `whileAlive` fall silent when it ends. */
function beginLife() {
  life.abort();
  life = new AbortController();
  const { signal } = life;
  const whileAlive = <T>(listener: (value: T) => void) =>
    proxy((value: T) => (signal.aborted ? undefined : listener(value)));
  useRun.setState({ logs: [] });
  return whileAlive;
}

function onReport({ micros, events, running, traffic }: Report): void {
  useRun.setState((state) => {
    if (events.length === 0) return { micros, traffic };
    const lines = events.map((event) => ({ ...event, id: ++lastLogId }));
    return { micros, traffic, running, logs: [...state.logs, ...lines].slice(-maxLogLines) };
  });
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
  const whileAlive = beginLife();
  useRun.setState({ cluster: { plan, sources } });
  await host
    .simulate(plan, images, whileAlive(onReport), whileAlive(onFailure))
    .catch(whileAlive((error) => onFailure(messageOf(error))));
}

async function simulate(sources: ProjectFiles, signal: AbortSignal, began: number) {
  const outcome = await build({ sim: true }, signal, (step) => signal.aborted || onProgress(step));
  signal.throwIfAborted();
  onOutcome(outcome);
  if (outcome.type === "failed") return;
  await startSimulation(outcome.plan, outcome.images, sources);
  if (!signal.aborted && !life.signal.aborted) finish(began);
}

async function goLive(sources: ProjectFiles, began: number) {
  const whileAlive = beginLife();
  const onNews = (news: LiveNews) => {
    if (news.type === "progress") onProgress(news);
    else if (news.type === "ended") onFailure(news.message);
    else if (news.type === "ready") finish(began);
    else if (news.type === "started") useRun.setState({ tab: news.tab ?? undefined });
    else onOutcome(news);
    if (news.type === "built") useRun.setState({ cluster: { plan: news.plan, sources } });
  };
  await host.goLive(whileAlive(onReport), whileAlive(onNews));
}

/** Builds the project and starts it afresh. A simulation runs on until its successor is built. */
async function launch(delay = 0): Promise<void> {
  attempt.abort();
  attempt = new AbortController();
  retryOnceSaved = false;
  const { signal } = attempt;
  const { mode } = useRun.getState();
  const { project, sources } = useProject.getState();
  if (mode === "live") stopCluster();

  if (hasErrors(project.diagnostics)) {
    useRun.setState({ compileProblems: [] });
    return halt("The project has errors.");
  }
  if (project.plan?.nodes.length === 0) {
    stopCluster();
    return useRun.setState({ build: { phase: "idle" }, images: [], compileProblems: [] });
  }

  useRun.setState({ build: { phase: "building" }, steps: [] });
  try {
    await new Promise((resume) => setTimeout(resume, delay));
    signal.throwIfAborted();
    const began = performance.now();
    await sync.flush();
    signal.throwIfAborted();
    const obstacle = saveObstacle();
    retryOnceSaved = obstacle !== undefined;
    if (obstacle) halt(obstacle);
    else await (mode === "live" ? goLive(sources, began) : simulate(sources, signal, began));
  } catch (error) {
    if (signal.aborted) return;
    halt(messageOf(error));
    retryOnceSaved = messageOf(error) === unreachable;
  }
}

export function restart(): void {
  void launch();
}

export function cancelBuild(): void {
  attempt.abort();
  if (useRun.getState().mode === "live") stopCluster();
  halt("The build was cancelled.", false);
}

export function setPaused(paused: boolean): void {
  useRun.setState({ paused });
  void host.setPaused(paused);
}

export function setMode(mode: Mode): void {
  if (mode === useRun.getState().mode) return;
  stopCluster();
  setPaused(false);
  useRun.setState({ mode, images: [] });
  restart();
}

/** A call made during a build is meant for what is being built, so it waits. */
export async function call(request: CallRequest) {
  await new Promise<void>((resume) => {
    const check = () => {
      if (useRun.getState().build.phase === "building") return;
      unsubscribe();
      resume();
    };
    const unsubscribe = useRun.subscribe(check);
    check();
  });
  return host.call(request);
}

export function keepRunning(): void {
  worker.onerror = () => onFailure("The simulator did not load. Reload the page.");
  useProject.subscribe(({ sources }, previous) => {
    if (sources === previous.sources) return;
    useRun.setState({ flashProblems: [], boardImages: new Map() });
    const typed = documents.store.getState().undoSteps.at(-1)?.typedAt !== undefined;
    if (useRun.getState().mode === "simulate") void launch(typed ? typingDelay : 0);
  });
  const retry = () => retryOnceSaved && !saveObstacle() && restart();
  documents.store.subscribe(retry);
  sync.store.subscribe(retry);
  restart();
}
