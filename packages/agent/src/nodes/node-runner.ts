import { messageOf, unlessAborted } from "@ambience/basics";
import { checkHosted, type HostedNodes, type NodeVersion } from "@ambience/live-cluster";
import { isBoard, type PlannedNode } from "@ambience/manifest-model";
import {
  type CallOutcome,
  type CallRequest,
  type NodeEvent,
  type Revocation,
  SilentNodeError,
} from "@ambience/wasm-node";
import type { Contents } from "../hub/contents.ts";
import type { AgentLog } from "../log.ts";
import { Backoff, Bell, millisSince, now, pause } from "../pacing.ts";
import { clipped, type NodeOrder, type NodeReport } from "../protocol/index.ts";
import { NodeLife } from "./node-life.ts";
import { describeAssignment, Sightings } from "./sightings.ts";

const longestPauseMillis = 30_000;
/** A node that dies later than this after its start is not in a loop of crashes. */
const steadyMillis = 60_000;
const announceMillis = 30_000;

export interface RunnerSurroundings {
  hosts: HostedNodes;
  contents: Contents;
  log: AgentLog;
  /** Where exports' TLS files are. */
  folder: string;
  emulatesBoards: boolean;
  onEvent(event: NodeEvent): void;
  onChange(): void;
}

/** Keeps one node running as it is ordered to, whatever happens to it. */
export class NodeRunner {
  readonly #name: string;
  readonly #around: RunnerSurroundings;
  readonly #sightings: Sightings;
  readonly #news = new Bell();
  readonly #backoff = new Backoff(longestPauseMillis);
  #wanted: NodeOrder | undefined;
  #revoked: readonly Revocation[] = [];
  /** Aborts when another order takes the place of `#wanted`. */
  #superseded = new AbortController();
  /** What the node's host has. Undefined while that is in doubt. */
  #given: { order: NodeOrder; node: PlannedNode; version: NodeVersion } | undefined;
  #reached: NodeOrder | undefined;
  #life: NodeLife | undefined;
  #error: string | undefined;
  #isSilent = false;
  #converging: Promise<void> | undefined;

  constructor(name: string, surroundings: RunnerSurroundings) {
    this.#name = name;
    this.#around = surroundings;
    this.#sightings = new Sightings(surroundings.onChange);
  }

  /** It is not wanted, and nothing of it is left. */
  get isGone(): boolean {
    return this.#converging === undefined;
  }

  get report(): NodeReport {
    const isRunning = this.#wanted !== undefined && this.#reached === this.#wanted;
    return {
      node: this.#name,
      assignment: this.#wanted?.id,
      state: this.#error ? "failed" : isRunning ? "running" : "changing",
      error: this.#error,
      ...this.#sightings.report,
    };
  }

  /** With no order it drains and stops. Resolves once it has, which for an order is not soon. */
  want(order: NodeOrder | undefined, revoked: readonly Revocation[]): Promise<void> {
    this.#revoked = revoked;
    this.#tellRevoked();
    if (JSON.stringify(order) !== JSON.stringify(this.#wanted)) {
      this.#wanted = order;
      this.#error = undefined;
      this.#superseded.abort();
      this.#superseded = new AbortController();
      this.#backoff.reset();
      this.#converging ??= this.#converge();
    }
    return this.#converging ?? Promise.resolve();
  }

  receive(packet: Uint8Array): void {
    this.#life?.owner.receive(this.#name, packet);
  }

  /** Its process, its emulator or its port has gone, or it has fallen silent. */
  lose(reason: string): void {
    if (!this.#life || this.#life.ended.aborted) return;
    this.#life.end(`Node ${this.#name} is gone: ${reason}.`);
    this.#reached = undefined;
    this.#sightings.crashed({ reason });
    this.#news.ring();
  }

  /** Undefined if the node does not run, or the call does not enter there. */
  call(request: CallRequest): Promise<CallOutcome> | undefined {
    return this.#life?.ended.aborted === false ? this.#life.call(request) : undefined;
  }

  /** Asks the node how it is. */
  async probe(): Promise<void> {
    const heard = await this.#life?.probe();
    if (!heard) return;
    this.#isSilent = false;
    this.#sightings.heard(heard.identity, heard.groups);
  }

  async #converge(): Promise<void> {
    for (let order = this.#wanted; order || this.#life; order = this.#wanted) {
      const { signal } = this.#superseded;
      try {
        if (this.#life?.ended.aborted) await this.#bury();
        else if (!order) await this.#stop();
        else if (this.#reached === order) await this.#watch(signal);
        else await this.#reach(order, signal);
      } catch (error) {
        await this.#recover(error, signal);
      }
    }
    this.#converging = undefined;
    this.#around.onChange();
  }

  async #reach(order: NodeOrder, signal: AbortSignal): Promise<void> {
    const { log, hosts } = this.#around;
    const { node, version } = await this.#give(order, signal);
    await this.#awaitIdentity(node, order, signal);
    if (node.updates) hosts.follow(this.#name, version);
    this.#tellRevoked();
    this.#reached = order;
    this.#error = undefined;
    this.#sightings.reached(order);
    log.note(`Node ${this.#name} runs ${describeAssignment(order)}.`);
    for (const { instance, url } of hosts.exportsOf(this.#name)) {
      log.note(`${instance} is at ${url}`);
    }
  }

  /** Whatever can be found wrong beforehand leaves the node as it is. */
  async #give(order: NodeOrder, signal: AbortSignal) {
    const { hosts, contents } = this.#around;
    const given = this.#given;
    const isSame = (part: "plan" | "image") => given?.order[part].sha256 === order[part].sha256;
    if (given && isSame("plan") && isSame("image") && given.order.identity === order.identity) {
      return given;
    }
    const { plan, node } = await contents.planOf(order, signal);
    const version = { plan, image: await contents.get(order.image, signal) };
    const [problem] = checkHosted(plan, node, this.#around);
    if (problem) {
      throw new Error(`Node ${this.#name} cannot start: ${problem.message}; ${problem.hint}.`);
    }
    signal.throwIfAborted();

    this.#life ??= new NodeLife(this.#name, version, hosts, (event) => this.#hear(event));
    const life = this.#life;
    this.#given = undefined;
    life.follow(version, order);
    this.#tellRevoked();
    const isSameBoard = node.platform.name === given?.node.platform.name;
    if (isSameBoard && node.updates && given?.node.updates) hosts.follow(this.#name, { plan });
    else await hosts.replace(this.#name, { ...version, drain: () => life.drain() });
    this.#given = { order, node, version };
    return this.#given;
  }

  async #awaitIdentity(node: PlannedNode, order: NodeOrder, signal: AbortSignal): Promise<void> {
    for (const since = now(); ; await this.#untilNextProbe(signal)) {
      await unlessAborted(this.probe(), signal);
      if (this.#sightings.identity === order.identity) return;
      // Its image comes through the mesh, however long that takes.
      if (node.updates) continue;
      const other = `Node ${this.#name} announces another image than its order names.`;
      if (isBoard(node)) throw new Error(`${other} Flash it by hand.`);
      if (millisSince(since) > announceMillis) throw new Error(other);
    }
  }

  async #watch(superseded: AbortSignal): Promise<void> {
    for (const since = now(); !superseded.aborted; await this.#untilNextProbe(superseded)) {
      this.#life?.ended.throwIfAborted();
      await unlessAborted(this.probe(), superseded);
      if (millisSince(since) > steadyMillis) this.#backoff.reset();
    }
  }

  #untilNextProbe(signal: AbortSignal): Promise<void> {
    return this.#news.wait(signal, this.#life?.probeMillis ?? 0);
  }

  async #recover(error: unknown, superseded: AbortSignal): Promise<void> {
    if (error instanceof SilentNodeError) {
      if (this.#given && isBoard(this.#given.node)) return this.#bearSilence(error);
      this.lose("it has stopped answering");
    }
    const ended = this.#life?.ended;
    const cause = ended?.aborted ? ended.reason : error;
    if (ended?.aborted || !this.#around.hosts.has(this.#name)) await this.#bury();
    this.#reached = undefined;
    if (superseded.aborted) return;
    const reason = clipped(messageOf(cause));
    if (reason !== this.#error) this.#around.log.warn(`${reason} Trying again.`);
    this.#error = reason;
    this.#around.onChange();
    // What it ran before may go on.
    void this.probe().catch(() => {});
    await pause(this.#backoff.next(), superseded);
  }

  /** A board may be in a trial, or its emulator slow. How long is too long is the hub's decision. */
  #bearSilence({ message }: SilentNodeError): void {
    if (!this.#isSilent) this.#around.log.warn(`${message} Waiting for it.`);
    this.#isSilent = true;
  }

  async #stop(): Promise<void> {
    // A board outlives its owner, and so must not be left refusing calls.
    if (this.#given && !isBoard(this.#given.node)) await this.#life?.drain();
    await this.#bury();
    this.#around.log.note(`Node ${this.#name} has stopped.`);
  }

  async #bury(): Promise<void> {
    this.#life?.end(`Node ${this.#name} has stopped.`);
    this.#life = this.#given = this.#reached = undefined;
    this.#sightings.ended();
    await this.#around.hosts
      .remove(this.#name)
      .catch((error) => this.#around.log.warn(messageOf(error)));
  }

  #hear(event: NodeEvent): void {
    if (event.type === "crashed") this.#sightings.crashed(event);
    if (["crashed", "booted", "adopted"].includes(event.type)) this.#news.ring();
    this.#around.onEvent(event);
  }

  /** A node that does not hear now is told when it boots. */
  #tellRevoked(): void {
    void this.#life?.owner.keepRevoked(this.#revoked).catch(() => {});
  }
}
