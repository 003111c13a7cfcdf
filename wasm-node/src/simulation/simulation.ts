import { Keyring } from "@ambience/caplets";
import { accessOf, type FaultStep, type Plan } from "@ambience/manifest-model";
import type { CallOutcome, CallRequest, Cluster } from "../cluster.ts";
import { loadImage, loadReplacement, type WasmImage, withKeys } from "../host/image.ts";
import { MemoryPool } from "../host/memory-pool.ts";
import type { NodeMetrics } from "../metrics.ts";
import type { NodeWork } from "../observing/energy.ts";
import type { Revocation } from "../owner/revocations.ts";
import type { NodeTarget, Replacement } from "../replacement.ts";
import { noFaults, STRIKE_MICROS, type StandingFaults } from "../standing-faults.ts";
import { simulatedSeconds } from "./calendar.ts";
import { type InjectedFrame, type Judgement, Networks } from "./networks.ts";
import type { SimulationOptions } from "./options.ts";
import { Replacements, type Underway } from "./replacements.ts";
import { Runner } from "./runner.ts";
import { SimulatedNodes } from "./simulated-nodes.ts";
import { SimulatedOwner } from "./simulated-owner.ts";
import { Timeline } from "./timeline.ts";
import { prepareTokenCall, type TokenCall, type TokenOutcome } from "./token-call.ts";
import { Twins } from "./twins/twins.ts";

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
  readonly #timeline = new Timeline();
  // With nothing left to happen, only a call that its node had no room for can be open.
  readonly #runner = new Runner(this.#timeline, () => this.#owner.abandon());
  readonly #nodes: SimulatedNodes;
  readonly #networks: Networks;
  readonly #owner: SimulatedOwner;
  readonly #replacements: Replacements;
  readonly #options: SimulationOptions;
  readonly #images: Map<string, WasmImage>;
  readonly #struckAt = { crashed: new Map<string, number>(), restarted: new Map<string, number>() };

  /** Time stands at 0 until `wait`, `call` or `restart` moves it. */
  static async start(options: SimulationOptions): Promise<Simulation> {
    const { plan, seed = 1 } = options;
    const keyring = Keyring.fromSeed(seed);
    const loading = plan.nodes.map(async (node) => {
      const bytes = options.images.get(node.name);
      if (!bytes) throw new Error(`There is no image for node ${node.name}.`);
      const keys = accessOf(plan, node).keys(keyring);
      return [node.name, withKeys(await loadImage(bytes), keys)] as const;
    });
    return new Simulation(options, new Map(await Promise.all(loading)));
  }

  private constructor(options: SimulationOptions, images: Map<string, WasmImage>) {
    const { plan, seed = 1, memories = new MemoryPool(), onEvent, onOutput } = options;
    this.twins = new Twins(plan, {
      seed,
      now: () => this.micros,
      onOutput: onOutput && ((device, output) => onOutput({ micros: this.micros, device, output })),
    });
    this.#options = options;
    this.#images = images;
    this.keyring = Keyring.fromSeed(seed);
    this.#owner = new SimulatedOwner({
      plan,
      keyring: this.keyring,
      timeline: this.#timeline,
      nodeNamed: (name) => this.#nodes.find(name),
      images: options.images,
      trace: onEvent !== undefined,
      onEvent: (event) => {
        if (event.type === "crashed") this.#struckAt.crashed.set(event.group, this.micros);
        onEvent?.({ ...event, micros: this.micros });
        if (event.type === "booted") this.#replacements.noteBootOver(event.node);
      },
      payloadLimit: () => options.payloadLimit ?? 0,
      unixSeconds: () => this.#toldSeconds,
    });
    this.#networks = new Networks({
      plan,
      seed,
      timeline: this.#timeline,
      receive: ({ from, link, to }, frame) =>
        this.#nodes.withId(to)?.receiveFrame(link, from, frame),
      onFrame: options.onFrame,
    });
    this.#nodes = new SimulatedNodes({
      seed,
      memories,
      timeline: this.#timeline,
      twins: this.twins,
      networks: this.#networks,
      owner: this.#owner,
    });
    this.#replacements = new Replacements(
      {
        timeline: this.#timeline,
        owner: this.#owner,
        nodeNamed: (name) => this.#nodes.find(name),
        equip: (name, next) => {
          this.#networks.follow(next);
          this.twins.equip(next, nodeIn(next, name));
        },
        add: (name, image) => this.#nodes.add(name, image),
        remove: (name) => this.#nodes.remove(name),
        tidy: () => this.#networks.keepOnly(this.#owner.view.networks),
      },
      plan,
      options.images,
    );
    for (const [name, image] of images) this.#nodes.add(name, image);
    this.#runner.settle();
  }

  /** Stops this simulation, and gives its like at time 0. */
  afresh(): Simulation {
    void this.stop();
    return new Simulation(this.#options, this.#images);
  }

  get micros(): number {
    return this.#timeline.now;
  }

  /** The date in the simulation, for tokens that expire. */
  get unixSeconds(): number {
    return simulatedSeconds(this.micros);
  }

  get faults(): StandingFaults {
    const faults = { ...noFaults(), ...this.#networks.faults };
    faults.off = this.#nodeNames.filter((name) => this.#nodes.named(name).isOff);
    for (const type of ["crashed", "restarted"] as const) {
      for (const [name, micros] of this.#struckAt[type]) {
        if (this.micros - micros < STRIKE_MICROS) faults[type].push(name);
      }
    }
    return faults;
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
    const { node, withinMicros, fail } = this.#owner.call(request, onEnd);
    if (this.#runner.isStopped) fail("crashed", 0);
    // It is nodes that keep deadlines.
    if (this.#nodes.named(node).isOff || this.#owner.isDraining(node)) {
      this.#timeline.at(this.micros + withinMicros, () => fail("timeout", withinMicros));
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
    const { node, call, outcomeOf } = prepareTokenCall(this.#owner.view, request);
    const began = this.micros;
    this.#nodes
      .named(node)
      .callAsGuest(call, this.#toldSeconds, (answer) =>
        onEnd(outcomeOf(answer, this.micros - began)),
      );
    this.#runner.settle();
  }

  /** Has the token refused from now on, or from when a node that is down boots. It leaves time alone. */
  revoke(revocation: Revocation): void {
    this.#owner.revokeEverywhere(revocation);
    this.#runner.settle();
  }

  /** Hands a frame to `to` now, as someone on its network could. Each node that it reaches judges it. */
  injectFrame(frame: InjectedFrame, onJudged: (judgement: Judgement) => void): void {
    this.#networks.inject(frame, onJudged);
    this.#runner.settle();
  }

  async wait(micros: number): Promise<void> {
    const end = this.micros + Math.round(micros);
    await this.#runner.until(() => this.micros >= end, end);
  }

  inject(fault: FaultStep): void {
    if ("network" in fault) this.#networks.change(fault);
    else if ("node" in fault) this.#changePower(fault);
    else this.#owner.crash(fault.group);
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
    const before = this.#owner.statusOf(node)?.epoch;
    this.inject({ type: "restart", node });
    await this.#runner.until(() => this.#owner.statusOf(node)?.epoch !== before);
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
    const keys = accessOf(target.plan, nodeIn(target.plan, node)).keys(this.keyring);
    const image = withKeys(await loadReplacement(target.image, node), keys);
    if (this.#runner.isStopped) throw new Error(STOPPED);
    const underway = this.#replacements.replace(node, target, image);
    this.#runner.settle();
    return underway;
  }

  /** Drains a node and takes it away, with its storage. It runs time until that is done. */
  remove(node: string): Promise<void> {
    return this.#finish(this.beginRemove(node));
  }

  beginRemove(node: string): Underway<void> {
    const underway = this.#replacements.remove(node);
    this.#runner.settle();
    return underway;
  }

  /** What the node last announced. Undefined if it is off, or is not there. */
  identityOf(node: string): string | undefined {
    return this.#owner.statusOf(node)?.identity;
  }

  /** Runs time only while a node is restarting. It leaves out those that are off. */
  async metrics(): Promise<NodeMetrics[]> {
    const all: NodeMetrics[] = [];
    for (const name of this.#nodeNames) {
      if (!this.#nodes.named(name).isOff) all.push(await this.#metricsOnceUp(name));
    }
    return all;
  }

  /** Of the nodes that are up. Asking changes nothing in the run. */
  metricsNow(): NodeMetrics[] {
    return this.#nodeNames.flatMap((name) => this.#owner.inspectMetrics(name) ?? []);
  }

  workOf(node: string): NodeWork {
    return this.#nodes.named(node).work;
  }

  async stop(): Promise<void> {
    this.#runner.isStopped = true;
    this.#nodes.stop();
    this.#owner.abandon();
  }

  async #finish<T>(underway: Underway<T>): Promise<T> {
    await this.#runner.until(() => underway.isDone);
    if (!underway.isDone) throw new Error(STOPPED);
    return underway.done;
  }

  get #nodeNames(): string[] {
    return this.#owner.view.nodes;
  }

  #changePower({ type, node: name }: Extract<FaultStep, { node: string }>): void {
    const node = this.#nodes.named(name);
    if (type === "power-on" && !node.isOff) return;
    if (type === "power-off") {
      node.powerOff();
      this.#owner.forget(name);
      this.#replacements.noteBootOver(name);
    } else {
      node.restart();
      this.#struckAt.restarted.set(name, this.micros);
    }
    this.#owner.expectReboot(name);
  }

  get #toldSeconds(): number {
    return this.#options.tellsTime === false ? 0 : this.unixSeconds;
  }

  async #metricsOnceUp(name: string): Promise<NodeMetrics> {
    for (let round = 0; round < ASKING_ROUNDS && !this.#runner.isStopped; round++) {
      const metrics = this.#owner.inspectMetrics(name);
      if (metrics) return metrics;
      await this.wait(ASKING_MICROS);
    }
    throw new Error(`Node ${name} did not report its metrics.`);
  }
}

function nodeIn(plan: Plan, name: string) {
  const node = plan.nodes.find((each) => each.name === name);
  if (!node) throw new Error(`The plan has no node ${name}.`);
  return node;
}
