// The worker's entry. It runs one cluster at a time.

import "../../no-eval.ts";
import { messageOf } from "@ambience/basics";
import type { Plan } from "@ambience/manifest-model";
import type { ImageSummary } from "@ambience/studio-api";
import type {
  Action,
  CallRequest,
  InjectedFrame,
  Judgement,
  NodeMetrics,
  TokenCall,
} from "@ambience/wasm-node";
import { expose } from "comlink";
import { DeviceFeed } from "../../devices/feed.ts";
import type { Question, Topic } from "../../observe/observer.ts";
import { loadImages } from "./images.ts";
import { LiveCluster, type LiveNews } from "./live/live-cluster.ts";
import type { Ticket } from "./live/live-connection.ts";
import { memories } from "./memories.ts";
import { PacedSimulation } from "./paced-simulation.ts";
import type { PlaybackNews, Settings } from "./playback-news.ts";
import { Reporting } from "./reporting.ts";
import type { CallResult, Reporter, Running } from "./reports.ts";

/** One cluster, from the request to start it until the next request. */
interface Session {
  reporting: Reporting;
  cluster?: Running;
}

const deviceFeed = new DeviceFeed();
let session: Session | undefined;
/** The page may change them while a simulation's images are still on their way. */
let settings: Settings;

function endSession(): void {
  session?.reporting.end();
  session?.cluster?.stop();
  session = undefined;
}

function beginSession(onReport: Reporter): Session {
  endSession();
  const mine: Session = { reporting: new Reporting(onReport, () => mine.cluster) };
  session = mine;
  return mine;
}

function started(): Required<Session> {
  if (!session) throw new Error("Nothing is running.");
  if (!session.cluster) throw new Error("The cluster has not started.");
  return { reporting: session.reporting, cluster: session.cluster };
}

function simulated(): PacedSimulation {
  const { cluster } = started();
  if (cluster instanceof PacedSimulation) return cluster;
  throw new Error("That works only in the simulator.");
}

const host = {
  async simulate(
    start: { plan: Plan; images: ImageSummary[]; seed: number; settings: Settings },
    onReport: Reporter,
    onNews: (news: PlaybackNews) => void,
    onFailure: (message: string) => void,
  ): Promise<void> {
    const mine = beginSession(onReport);
    const { plan, seed } = start;
    const { reporting } = mine;
    settings = start.settings;
    const options = {
      plan,
      seed,
      memories,
      images: await loadImages(start.images),
      ...reporting.watchSimulation(plan, (node) => simulated().player.simulation.workOf(node)),
    };
    const simulation = await PacedSimulation.start(options, {
      onNews,
      onRewind: () => reporting.reset(),
      onFailure: (error) => onFailure(messageOf(error)),
    });
    if (mine !== session) return simulation.stop();
    mine.cluster = simulation;
    simulation.configure(settings);
    void reporting.report();
  },

  goLive(
    ticket: Ticket,
    ports: MessagePort,
    onReport: Reporter,
    onNews: (news: LiveNews) => void,
  ): void {
    const mine = beginSession(onReport);
    mine.cluster = new LiveCluster(ticket, ports, (plan) => mine.reporting.watchLive(plan), onNews);
  },

  configure(changed: Settings): void {
    settings = changed;
    if (session?.cluster instanceof PacedSimulation) session.cluster.configure(changed);
  },

  step: () => simulated().step(),

  async goTo(micros: number): Promise<void> {
    const { reporting } = started();
    await simulated().goTo(micros);
    void reporting.report();
  },

  record: () => simulated().record(),

  async act(action: Action, afterMicros: number): Promise<void> {
    const { cluster, reporting } = started();
    await cluster.act(action, afterMicros);
    void reporting.report();
  },

  async call(request: CallRequest | TokenCall): Promise<CallResult> {
    const { cluster, reporting } = started();
    try {
      const outcome = await ("token" in request ? simulated() : cluster).call(request);
      return { outcome, trace: reporting.traceOf(outcome.trace) };
    } finally {
      void reporting.report();
    }
  },

  async sendFrame(frame: InjectedFrame): Promise<Judgement[]> {
    const { reporting } = started();
    const judgements = await simulated().sendFrame(frame);
    void reporting.report();
    return judgements;
  },

  observe<T extends Topic>(topic: T, question: Question<T>): unknown {
    return session?.cluster && session.reporting.observer?.answers[topic](question as never);
  },

  async metrics(): Promise<NodeMetrics[]> {
    return (await session?.cluster?.metrics()) ?? [];
  },

  devices: () => deviceFeed.newsOf(session?.cluster?.devices() ?? new Map()),

  stop: endSession,
};

export type Host = typeof host;
expose(host);
