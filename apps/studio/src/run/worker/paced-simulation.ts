import { clamp } from "@ambience/basics";
import {
  type Action,
  type CallRequest,
  type InjectedFrame,
  isBreakpoint,
  type Judgement,
  Player,
  recordedSteps,
  type SimulationOptions,
  type TokenCall,
  type TokenOutcome,
} from "@ambience/wasm-node";
import type { PlaybackNews, Settings } from "./playback-news.ts";
import type { Running } from "./reports.ts";

const tickMillis = 10;
/** How long the simulation keeps the thread before the page's requests get their turn. */
const sliceMillis = 30;
/** A simulation that falls further behind than this runs slow instead of racing to catch up. */
const longestStepMillis = 100;
const newsMillis = 100;
/** A step in which nothing happens ends after this long. */
const longestIdleStepMicros = 60_000_000;
const maxMarks = 100;

interface Listeners {
  onNews(news: PlaybackNews): void;
  onRewind(): void;
  onFailure(error: unknown): void;
}

/** What a paused simulation runs for, as fast as it can. */
type Errand = { kind: "seek" | "step" | "call"; toMicros: number };

/** A simulation whose virtual time follows the wall clock, as the user's controls say. */
export class PacedSimulation implements Running {
  readonly player: Player;
  readonly #options: SimulationOptions;
  readonly #listeners: Listeners;
  #settings: Settings = { paused: true, speed: 1, breakpoints: { calls: [], errors: false } };
  #errand: Errand | undefined;
  /** What the user did in the middle of a seek, which is meant for where it ends. */
  #afterSeek: (() => void)[] = [];
  #timer: ReturnType<typeof setTimeout> | undefined;
  #tickedAt = performance.now();
  #toldAt = 0;
  #hasStopped = false;

  /** It stands still until it is configured. */
  static async start(options: SimulationOptions, listeners: Listeners): Promise<PacedSimulation> {
    return new PacedSimulation(await Player.start(options), options, listeners);
  }

  private constructor(player: Player, options: SimulationOptions, listeners: Listeners) {
    this.#options = options;
    this.player = player;
    this.#listeners = listeners;
    player.stopsAt = (happening) => {
      const kind = this.#errand?.kind;
      if (kind === "seek") return false;
      return kind === "step" || isBreakpoint(this.#settings.breakpoints, happening);
    };
  }

  micros(): number {
    return this.player.micros;
  }

  configure(settings: Settings): void {
    if (this.#settings.paused) this.#tickedAt = performance.now();
    if (!settings.paused && this.#errand?.kind !== "seek") this.#errand = undefined;
    this.#settings = settings;
    this.#tick();
  }

  /** Runs to the next call, answer, log line, crash or boot. */
  async step(): Promise<void> {
    await this.#ready();
    this.#begin({ kind: "step", toMicros: this.player.micros + longestIdleStepMicros });
  }

  /** Resolves once it is there, or wherever a later request has sent it. */
  goTo(micros: number): Promise<void> {
    const toMicros = clamp(Math.round(micros), 0, this.player.horizonMicros);
    // Set first, as the replay must pass the breakpoints of time 0 too.
    this.#errand = { kind: "seek", toMicros };
    if (toMicros < this.player.micros) {
      this.#listeners.onRewind();
      this.player.rewind();
    }
    this.#begin(this.#errand);
    return this.#seekEnded();
  }

  async act(action: Action, afterMicros: number): Promise<void> {
    await this.#ready();
    const done = this.player.act(action, afterMicros);
    this.#tick();
    await done;
  }

  /** As the owner, unless it has a token. */
  async call(request: CallRequest | TokenCall): Promise<TokenOutcome> {
    const action: Action =
      "token" in request ? { ...request, type: "token call" } : { ...request, type: "call" };
    const outcome = await this.#seeThrough(action, request.withinMicros);
    if (!outcome) throw new Error("The call has no outcome.");
    return outcome;
  }

  /** Resolves with what each node on the frame's way made of it. */
  async sendFrame(frame: InjectedFrame): Promise<Judgement[]> {
    const action: Action = { ...frame, type: "frame" };
    await this.#seeThrough(action);
    return (
      this.player.journal.entries.findLast((entry) => entry.action === action)?.judgements ?? []
    );
  }

  /** What has been done up to the present time, for a scenario. */
  async record() {
    await this.#ready();
    const { plan, seed } = this.#options;
    return { seed, steps: recordedSteps(this.player, plan) };
  }

  async metrics() {
    return this.player.simulation.metricsNow();
  }

  devices() {
    return this.player.simulation.twins.states();
  }

  stop(): void {
    this.#hasStopped = true;
    clearTimeout(this.#timer);
    this.#endErrand();
    this.player.stop();
  }

  /** In a pause, it moves time on just as far as the action needs. */
  async #seeThrough(action: Action, withinMicros = 0): Promise<TokenOutcome | undefined> {
    await this.#ready();
    const ended = this.player.act(action);
    if (this.#settings.paused) {
      const toMicros = this.player.micros + withinMicros + longestIdleStepMicros;
      this.#errand = { kind: "call", toMicros };
    }
    this.#tick();
    return ended;
  }

  #begin(errand: Errand): void {
    this.#settings = { ...this.#settings, paused: true };
    this.#errand = errand;
    this.#tick();
  }

  #endErrand(): void {
    this.#errand = undefined;
    for (const resume of this.#afterSeek.splice(0)) resume();
  }

  async #seekEnded(): Promise<void> {
    if (this.#errand?.kind === "seek") await new Promise<void>((go) => this.#afterSeek.push(go));
  }

  /** Resolves once no seek is under way. Rejects if the simulation has stopped by then. */
  async #ready(): Promise<void> {
    await this.#seekEnded();
    if (this.#hasStopped) throw new Error("The simulation was stopped.");
  }

  /** Runs one slice, and sees to the next unless there is nothing to do. */
  #tick(isTimed = false): void {
    if (this.#hasStopped) {
      this.#endErrand();
      return;
    }
    clearTimeout(this.#timer);
    let isBehind: boolean;
    try {
      isBehind = this.#runSlice();
    } catch (error) {
      this.stop();
      this.#listeners.onFailure(error);
      return;
    }
    const isIdle = this.#settings.paused && !this.#errand;
    if (!isTimed || isIdle || this.#tickedAt - this.#toldAt >= newsMillis) this.#tell();
    if (!isIdle) this.#timer = setTimeout(() => this.#tick(true), isBehind ? 0 : tickMillis);
  }

  /** Whether it ran out of time. */
  #runSlice(): boolean {
    const { player } = this;
    const errand = this.#errand;
    const began = performance.now();
    const toMicros = errand?.toMicros ?? player.micros + this.#microsDueAt(began);
    this.#tickedAt = began;
    const isAnswered = () => errand?.kind === "call" && player.openCalls === 0;
    player.advance(toMicros, () => isAnswered() || performance.now() - began > sliceMillis);

    const by = player.stoppedBy;
    const isOver = by !== undefined || player.micros >= toMicros || isAnswered();
    if (by || (isOver && errand?.kind === "step")) {
      player.stoppedBy = undefined;
      this.#settings = { ...this.#settings, paused: true };
      this.#listeners.onNews({ type: "paused", by, isStep: errand?.kind === "step" });
    }
    if (isOver) this.#endErrand();
    return !isOver;
  }

  #microsDueAt(now: number): number {
    const { paused, speed } = this.#settings;
    if (paused) return 0;
    const millis = Math.min(now - this.#tickedAt, longestStepMillis);
    return Math.round(millis * 1000 * speed);
  }

  #tell(): void {
    const { horizonMicros, simulation, journal } = this.player;
    this.#toldAt = performance.now();
    this.#listeners.onNews({
      type: "standing",
      horizonMicros,
      isPast: this.player.micros < horizonMicros,
      isSeeking: this.#errand?.kind === "seek",
      faults: simulation.faults,
      revoked: journal.done.flatMap(({ action }) => (action.type === "revoke" ? action.id : [])),
      marks: journal.entries
        .slice(-maxMarks)
        .map(({ micros, action }) => ({ micros, type: action.type })),
    });
  }
}
