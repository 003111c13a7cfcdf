import { delay } from "@ambience/basics";
import type { Plan } from "@ambience/manifest-model";
import {
  type NodeEvent,
  type NodeWork,
  SleepClock,
  stopwatch,
  type Trace,
  TraceBuffer,
  watchLive,
  watchSimulation,
} from "@ambience/wasm-node";
import { Observer } from "../../observe/observer.ts";
import { type LogEvent, linesPerReport, type Reporter, type Running } from "./reports.ts";

const reportMillis = 100;

/** Listens to one cluster, and tells the page what it has heard. */
export class Reporting {
  readonly #onReport: Reporter;
  readonly #cluster: () => Running | undefined;
  #makeObserver: (() => Observer) | undefined;
  #observer: Observer | undefined;
  #traces = new TraceBuffer();
  readonly #running = new Set<string>();
  #events: LogEvent[] = [];
  #skipped = 0;
  #reportedMicros: number | undefined;
  #hasNews = true;
  #isFirst = true;
  #hasEnded = false;

  constructor(onReport: Reporter, cluster: () => Running | undefined) {
    this.#onReport = onReport;
    this.#cluster = cluster;
    void this.#keepReporting();
  }

  get observer(): Observer | undefined {
    return this.#observer;
  }

  /** Returns the options with which a simulation tells of itself. */
  watchSimulation(plan: Plan, workOf: (node: string) => NodeWork) {
    const vantage = { now: () => this.#cluster()?.micros() ?? 0, workOf };
    this.#makeObserver = () => new Observer(plan, vantage);
    this.reset();
    return watchSimulation({
      note: (event) => {
        this.#observer?.note(event);
        this.#note(event);
      },
      noteTransmission: (sent) => this.#observer?.noteTransmission(sent),
      noteFault: (fault, micros) => this.#observer?.noteFault(fault, micros),
    });
  }

  /** The same, for a live cluster's owner. `onCut` takes all the networks that are cut. */
  watchLive(plan: Plan) {
    const now = stopwatch();
    const firstHeard = new Map<string, number>();
    const sleeps = new Map(plan.nodes.map(({ name }) => [name, new SleepClock()]));
    const workOf = (node: string) => {
      const micros = now();
      const onMicros = micros - (firstHeard.get(node) ?? micros);
      return { onMicros, asleepMicros: sleeps.get(node)?.microsUpTo(micros), instructions: 0 };
    };
    this.#observer = new Observer(plan, { now, workOf });
    const options = watchLive(plan, this.#observer, now);
    const onEvent = (event: NodeEvent) => {
      if (!firstHeard.has(event.node)) firstHeard.set(event.node, now());
      if (event.type === "listening") sleeps.get(event.node)?.note(!event.isListening, now());
      options.onEvent(event);
      this.#note(event);
    };
    let wereCut: string[] = [];
    const onCut = (cut: string[]) => {
      for (const { name: network } of plan.networks) {
        const isCut = cut.includes(network);
        if (isCut === wereCut.includes(network)) continue;
        this.#observer?.noteFault({ type: isCut ? "cut" : "heal", network }, now());
      }
      wereCut = cut;
    };
    return { ...options, onEvent, onCut };
  }

  /** The simulation starts again from time 0, and all of it will be heard again. */
  reset(): void {
    this.#observer = this.#makeObserver?.();
    this.#traces = new TraceBuffer();
    this.#running.clear();
    this.#events = [];
    this.#skipped = 0;
    this.#hasNews = true;
    this.#isFirst = true;
  }

  traceOf(id: number | undefined): Trace | undefined {
    return this.#traces.find(id);
  }

  async report(): Promise<void> {
    const micros = this.#cluster()?.micros();
    if (!this.#hasNews && micros === this.#reportedMicros) return;
    const report = {
      isFirst: this.#isFirst,
      micros,
      events: this.#events.splice(0),
      skipped: this.#skipped,
      running: [...this.#running],
      passages: this.#observer?.passages.take() ?? [],
    };
    this.#isFirst = false;
    this.#hasNews = false;
    this.#skipped = 0;
    this.#reportedMicros = micros;
    await this.#onReport(report);
  }

  end(): void {
    this.#hasEnded = true;
  }

  /** Waits for the page each time, so that a service which floods the log cannot freeze it. */
  async #keepReporting(): Promise<void> {
    do {
      await delay(reportMillis);
      await this.report();
    } while (!this.#hasEnded);
  }

  #note(event: NodeEvent): void {
    this.#hasNews = true;
    this.#traces.note(event);
    if (event.type === "booted") this.#running.add(event.node);
    if (event.type !== "booted" && event.type !== "log" && event.type !== "crashed") return;
    if (this.#events.push(event) <= linesPerReport) return;
    // A flood of lines must not hide a crash.
    const oldestLine = this.#events.findIndex(({ type }) => type === "log");
    this.#events.splice(Math.max(0, oldestLine), 1);
    this.#skipped++;
  }
}
