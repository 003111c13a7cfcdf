import { messageOf } from "@ambience/basics";
import type { Plan, ProjectFiles } from "@ambience/manifest-model";
import type { ImageSummary, LiveStart } from "@ambience/studio-api";
import { proxy, transfer } from "comlink";
import { boardNodes, recordOf } from "../flash/known-boards.ts";
import { useProject } from "../project/project.ts";
import { venue } from "../project/venue.ts";
import { type BuildOutcome, type BuildProgress, build, failureOf } from "../server.ts";
import { notify } from "../shell/view.ts";
import { worker } from "./cluster-worker.ts";
import { forgetLive, type LiveMemory, rememberLive } from "./live-memory.ts";
import { clearLogs, onReport } from "./observed.ts";
import { noStanding, onPlayback, settingsOf, usePlayback } from "./playback-state.ts";
import { holdPorts } from "./serial/ports.ts";
import { useRun } from "./state.ts";
import type { LiveNews } from "./worker/live/live-cluster.ts";

const maxSteps = 200;

/** Aborted when the cluster is stopped or replaced, after which its messages are ignored. */
let life = new AbortController();

export function halt(message: string, failed = true): void {
  useRun.setState({ build: { phase: "stopped", message, failed } });
}

export function stopCluster(): void {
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

export function onFailure(message: string): void {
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

export async function simulate(sources: ProjectFiles, signal: AbortSignal, began: number) {
  const { deployment } = useProject.getState();
  const outcome = await build(
    { sim: true, deployment },
    (step) => signal.aborted || onProgress(step),
    signal,
  );
  signal.throwIfAborted();
  onOutcome(outcome);
  if (outcome.type === "failed") return;
  await startSimulation(outcome.plan, outcome.images, sources);
  if (!signal.aborted && !life.signal.aborted) finish(began);
}

interface LiveWishes {
  how: "start" | "rejoin";
  began: number;
  /** Told whether it has started or its build has failed. */
  onSettled(isUp: boolean): void;
}

export async function goLive(live: LiveMemory, { how, began, onSettled }: LiveWishes) {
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
    if (news.type === "started" || news.type === "failed") onSettled(news.type === "started");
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
