import type { Keyring } from "@ambience/caplets";
import type { FaultStep } from "@ambience/manifest-model";
import type { CallOutcome, CallRequest, Cluster } from "../cluster.ts";
import type { WasmImage } from "../host/image.ts";
import type { NodeMetrics } from "../metrics.ts";
import type { NodeWork } from "../observing/energy.ts";
import type { Revocation } from "../owner/revocations.ts";
import type { NodeTarget, Replacement } from "../replacement.ts";
import type { StandingFaults } from "../standing-faults.ts";
import { simulatedSeconds } from "./calendar.ts";
import { loadKeyedImages, loadKeyedReplacement } from "./keyed-images.ts";
import type { InjectedFrame, Judgement } from "./networks.ts";
import type { SimulationOptions } from "./options.ts";
import type { Underway } from "./replacements.ts";
import { Runner } from "./runner.ts";
import { prepareTokenCall, type TokenCall, type TokenOutcome } from "./token-call.ts";
import type { Twins } from "./twins/twins.ts";
import { World } from "./world.ts";

/** A node that is down cannot be asked, so it is tried this often, and this many times. */
const ASKING_MICROS = 100_000;
const ASKING_ROUNDS = 1000;
const STOPPED = "The simulation has stopped.";
const crashed = { ok: false, error: "crashed", micros: 0 } as const;

/**
 * Every node of a plan, each its own kernel, on one virtual clock. Time only ever stops between
 * two microseconds, so a run depends on when things were done to it, and not on where it paused.
 */
export class Simulation implements Cluster {
  readonly twins: Twins;
  /** Throwaway keys, which follow from the seed. */
  readonly keyring: Keyring;
  readonly #world: World;
  readonly #runner: Runner;
  readonly #options: SimulationOptions;
  readonly #images: Map<string, WasmImage>;

  /** Time stands at 0 until `wait`, `call` or `restart` moves it. */
  static async start(options: SimulationOptions): Promise<Simulation> {
    return new Simulation(options, await loadKeyedImages(options));
  }

  private constructor(options: SimulationOptions, images: Map<string, WasmImage>) {
    const world = new World(options, images);
    this.twins = world.twins;
    this.keyring = world.keyring;
    this.#world = world;
    this.#options = options;
    this.#images = images;
    // With nothing left to happen, only a call that its node had no room for can be open.
    this.#runner = new Runner(world.timeline, () => world.owner.abandon());
    this.#runner.settle();
  }

  /** Stops this simulation, and gives its like at time 0. */
  afresh(): Simulation {
    void this.stop();
    return new Simulation(this.#options, this.#images);
  }

  get micros(): number {
    return this.#world.timeline.now;
  }

  /** The date in the simulation, for tokens that expire. */
  get unixSeconds(): number {
    return simulatedSeconds(this.micros);
  }

  get faults(): StandingFaults {
    return this.#world.faults.standing;
  }

  /** Runs the next microsecond in which anything happens, or else moves the clock to the limit. */
  tick(limitMicros: number): void {
    this.#runner.tick(limitMicros);
  }

  /** Makes a call and runs time until it ends. */
  async call(request: CallRequest): Promise<CallOutcome> {
    const open = this.open.bind(this, request);
    return (await this.#runner.outcomeOf(open)) ?? crashed;
  }

  /** Makes a call and leaves time alone. */
  begin(request: CallRequest): Promise<CallOutcome> {
    return new Promise((resolve) => this.open(request, resolve));
  }

  /** The same as `begin`, but `onEnd` hears in the very microsecond in which the call ends. */
  open(request: CallRequest, onEnd: (outcome: CallOutcome) => void): void {
    const { owner, nodes, timeline } = this.#world;
    const { node, withinMicros, fail } = owner.call(request, onEnd);
    if (this.#runner.isStopped) fail("crashed", 0);
    // It is nodes that keep deadlines.
    if (nodes.named(node).isOff || owner.isDraining(node)) {
      timeline.at(this.micros + withinMicros, () => fail("timeout", withinMicros));
    }
    this.#runner.settle();
  }

  /** Makes a call as a guest would, and runs time until it ends. */
  async callWithToken(request: TokenCall): Promise<TokenOutcome> {
    const open = this.openWithToken.bind(this, request);
    return (await this.#runner.outcomeOf(open)) ?? crashed;
  }

  /** The same, but it leaves time alone. */
  openWithToken(request: TokenCall, onEnd: (outcome: TokenOutcome) => void): void {
    const { node, call, outcomeOf } = prepareTokenCall(this.#world.owner.view, request);
    const began = this.micros;
    this.#world.nodes
      .named(node)
      .callAsGuest(call, this.#world.toldSeconds, (answer) =>
        onEnd(outcomeOf(answer, this.micros - began)),
      );
    this.#runner.settle();
  }

  /** Has the token refused from now on, or from when a node that is down boots. It leaves time alone. */
  revoke(revocation: Revocation): void {
    this.#world.owner.revokeEverywhere(revocation);
    this.#runner.settle();
  }

  /** Hands a frame to `to` now, as someone on its network could. Each node that it reaches judges it. */
  injectFrame(frame: InjectedFrame, onJudged: (judgement: Judgement) => void): void {
    this.#world.networks.inject(frame, onJudged);
    this.#runner.settle();
  }

  async wait(micros: number): Promise<void> {
    const end = this.micros + Math.round(micros);
    await this.#runner.until(() => this.micros >= end, end);
  }

  inject(fault: FaultStep): void {
    this.#world.faults.inject(fault);
    this.#options.onFault?.(fault, this.micros);
    this.#runner.settle();
  }

  async cut(network: string): Promise<void> {
    this.inject({ type: "cut", network });
  }

  async heal(network: string): Promise<void> {
    this.inject({ type: "heal", network });
  }

  async crash(group: string): Promise<void> {
    this.inject({ type: "crash", group });
  }

  async restart(node: string): Promise<void> {
    const before = this.#world.owner.statusOf(node)?.epoch;
    this.inject({ type: "restart", node });
    await this.#runner.until(() => this.#world.owner.statusOf(node)?.epoch !== before);
  }

  /**
   * Has a node run another image, as gently as its platform allows, and runs time until it does. A node
   * that is not there is added. It rejects if the image is damaged or refused, and nothing has changed.
   */
  async replace(node: string, target: NodeTarget): Promise<Replacement> {
    return this.#finish(await this.beginReplace(node, target));
  }

  /** The same, but it leaves time alone. Await it before time moves, for a run that a seed repeats. */
  async beginReplace(node: string, target: NodeTarget): Promise<Underway<Replacement>> {
    const image = await loadKeyedReplacement(node, target, this.keyring);
    if (this.#runner.isStopped) throw new Error(STOPPED);
    const underway = this.#world.replacements.replace(node, target, image);
    this.#runner.settle();
    return underway;
  }

  /** Drains a node and takes it away, with its storage. It runs time until that is done. */
  remove(node: string): Promise<void> {
    return this.#finish(this.beginRemove(node));
  }

  beginRemove(node: string): Underway<void> {
    const underway = this.#world.replacements.remove(node);
    this.#runner.settle();
    return underway;
  }

  /** What the node last announced. Undefined if it is off, or is not there. */
  identityOf(node: string): string | undefined {
    return this.#world.owner.statusOf(node)?.identity;
  }

  /** Runs time only while a node is restarting. It leaves out those that are off. */
  async metrics(): Promise<NodeMetrics[]> {
    const all: NodeMetrics[] = [];
    for (const name of this.#world.owner.view.nodes) {
      if (!this.#world.nodes.named(name).isOff) all.push(await this.#metricsOnceUp(name));
    }
    return all;
  }

  /** Of the nodes that are up. Asking changes nothing in the run. */
  metricsNow(): NodeMetrics[] {
    const { owner } = this.#world;
    return owner.view.nodes.flatMap((name) => owner.inspectMetrics(name) ?? []);
  }

  workOf(node: string): NodeWork {
    return this.#world.nodes.named(node).work;
  }

  async stop(): Promise<void> {
    this.#runner.isStopped = true;
    this.#world.nodes.stop();
    this.#world.owner.abandon();
  }

  async #finish<T>(underway: Underway<T>): Promise<T> {
    await this.#runner.until(() => underway.isDone);
    if (!underway.isDone) throw new Error(STOPPED);
    return underway.done;
  }

  async #metricsOnceUp(name: string): Promise<NodeMetrics> {
    for (let round = 0; round < ASKING_ROUNDS && !this.#runner.isStopped; round++) {
      const metrics = this.#world.owner.inspectMetrics(name);
      if (metrics) return metrics;
      await this.wait(ASKING_MICROS);
    }
    throw new Error(`Node ${name} did not report its metrics.`);
  }
}
