import { idOf, type Plan } from "@ambience/manifest-model";
import type { CallOutcome, CallRequest, NodeEvent } from "../cluster.ts";
import type { NodeMetrics } from "../metrics.ts";
import type { NodeTarget } from "../replacement.ts";
import { callCommand, DEFAULT_DEADLINE_MICROS } from "./calls.ts";
import { ClusterView } from "./cluster-view.ts";
import {
  bootedMessage,
  crashMessage,
  drainMessage,
  helloMessage,
  metricsMessage,
  revokeMessage,
} from "./commands.ts";
import { GatheredMetrics } from "./gathered-metrics.ts";
import { Interpreter } from "./interpreter.ts";
import { type Fail, OpenCommands } from "./open-commands.ts";
import { parseReport, type ReportOf } from "./reports.ts";
import { type NodeStatus, Roster } from "./roster.ts";
import type { Opened } from "./seals.ts";

export interface OwnerOptions {
  plan: Plan;
  /** The message is not sealed yet. */
  send(node: string, message: Uint8Array): void;
  /** What each greeting tells its node. One that has not been told refuses tokens that expire. */
  unixSeconds?: () => number;
  onEvent?: (event: NodeEvent) => void;
  /** Asks nodes for a `call` event when a call begins, and a `span` event when it ends. */
  trace?: boolean;
  /** Asks for `sent` and `payload` events too. A node sends payloads of up to this many bytes. */
  payloadLimit?: (node: string) => number;
  /** By node. Their line tables give a crash its `source`. */
  images?: ReadonlyMap<string, Uint8Array>;
}

export interface OpenCall {
  node: string;
  withinMicros: number;
  fail: Fail;
}

/** Speaks the owner's channels of a whole cluster. Nodes keep the deadlines, and so it has no timers. */
export class Owner {
  readonly view: ClusterView;
  readonly #options: OwnerOptions;
  readonly #interpreter: Interpreter;
  readonly #roster: Roster;
  readonly #commands: OpenCommands;
  readonly #metrics: GatheredMetrics;
  #lastId: number;
  #isTracing: boolean;

  /**
   * `micros` times the calls that wait out a drain. Owners that share a channel start from different
   * ids, and ignore each other's results.
   */
  constructor(options: OwnerOptions, micros: () => number, firstId = 0) {
    this.#options = options;
    this.view = new ClusterView(options.plan, options.images);
    this.#interpreter = new Interpreter(this.view);
    this.#roster = new Roster(this.view);
    const statusOf = (node: string) => this.statusOf(node);
    this.#commands = new OpenCommands({ statusOf, send: options.send, micros });
    this.#metrics = new GatheredMetrics(this.view);
    this.#isTracing = options.trace ?? false;
    this.#lastId = firstId;
  }

  /** What the node last said of itself: a new object for each answer to `greet`. */
  statusOf(node: string): NodeStatus | undefined {
    return this.#roster.statusOf(node);
  }

  /** Gives the greeting's id. Ids count up, and wrap at 32 bits. */
  greet(node: string): number {
    const id = this.#nextId();
    const payloadLimit = this.#options.payloadLimit?.(node) ?? 0;
    const unixSeconds = Math.floor(this.#options.unixSeconds?.() ?? 0);
    this.#options.send(
      node,
      helloMessage(id, { isTracing: this.#isTracing, payloadLimit, unixSeconds }),
    );
    return id;
  }

  /** Each node hears of it with its next greeting. */
  startTracing(): void {
    this.#isTracing = true;
  }

  /** What the node last counted: a new object for each answer to `askForMetrics`. */
  metricsOf(node: string): NodeMetrics | undefined {
    return this.#metrics.of(node);
  }

  askForMetrics(node: string): void {
    this.#options.send(node, metricsMessage(this.#nextId()));
  }

  /** Gives the group's node. */
  crash(group: string): string {
    const node = this.view.nodeOfGroup(group);
    if (!node) throw new Error(`There is no group ${group}.`);
    this.#options.send(node, crashMessage(idOf(group)));
    return node;
  }

  /** Tells the nodes that call this one which boot it is in. */
  tellClientsOf(node: string): void {
    const epoch = this.statusOf(node)?.epoch ?? 0;
    for (const client of this.view.clientsOf(node)) {
      if (this.statusOf(client)?.hasOurKeys) {
        this.#options.send(client, bootedMessage(idOf(node), epoch));
      }
    }
  }

  /** Call it before the node is given that image. The node may be a new one. */
  follow(node: string, target: NodeTarget): void {
    this.view.expect(node, target);
    this.view.noteRunning(node, this.#roster.runningOn(node) ?? "");
  }

  /** Of a node that has left the cluster. */
  remove(node: string): void {
    this.forget(node);
    this.view.remove(node);
    this.#metrics.remove(node);
  }

  /**
   * `settle` hears once the node may be restarted. Unless the outcome is `busy`, it must be: new calls
   * wait for its next boot. `repeat` asks again, for a channel that may have lost a message.
   */
  drain(node: string, settle: (outcome: CallOutcome) => void): OpenCall & { repeat(): void } {
    const id = this.#nextId();
    const write = () => drainMessage(id);
    const fail = this.#commands.beginDrain(id, { node, write, read: () => true, settle });
    const repeat = () => this.#commands.repeat(id);
    return { node, withinMicros: DEFAULT_DEADLINE_MICROS, fail, repeat };
  }

  /** From `drain` until the node's next boot. */
  isDraining(node: string): boolean {
    return this.#commands.isDraining(node);
  }

  call(request: CallRequest, settle: (outcome: CallOutcome) => void): OpenCall {
    const id = this.#nextId();
    const command = callCommand(this.view, request, id);
    const fail = this.#commands.begin(id, { ...command, settle });
    return { node: command.node, withinMicros: command.withinMicros, fail };
  }

  /** It ends as a call does, and with `too_large` if the node has no room for them all. */
  revoke(node: string, ids: Uint8Array[], settle: (outcome: CallOutcome) => void): OpenCall {
    const id = this.#nextId();
    const write = () => revokeMessage(id, ids);
    const fail = this.#commands.begin(id, { node, write, read: () => true, settle });
    return { node, withinMicros: DEFAULT_DEADLINE_MICROS, fail };
  }

  /** Until the node's next boot, new calls to it wait here. */
  expectReboot(node: string): void {
    this.#commands.expectReboot(node);
  }

  /** Ends the node's open calls, and takes its next answer for its first. */
  forget(node: string): void {
    this.#roster.forget(node);
    this.#commands.expectNothing(node);
    this.#commands.abandon(node);
  }

  /** Ends every open call. */
  abandon(): void {
    this.#commands.abandon();
  }

  receive(node: string, { message, isGenuine }: Opened): void {
    const report = parseReport(message);
    if (!report) return;
    if (report.type === "crashed" && report.willReboot) this.expectReboot(node);
    if (report.type === "identity") this.#noteIdentity(node, report, isGenuine);
    else if (report.type === "result") this.#commands.noteResult(node, report);
    else if (report.type === "metrics") this.#metrics.note(node, report);
    else if (report.type === "switched") this.#roster.noteRunning(node, report.identity);
    else this.#noteEvent(node, report);
  }

  #noteEvent(node: string, report: Parameters<Interpreter["toEvent"]>[2]): void {
    const event = this.#interpreter.toEvent(node, this.#roster.runningOn(node), report);
    if (report.type === "span" && event.type === "span" && event.kind === "owner") {
      this.#commands.noteTrace(node, report.client, report.trace);
    }
    this.#options.onEvent?.(event);
  }

  #noteIdentity(node: string, report: ReportOf<"identity">, hasOurKeys: boolean): void {
    const change = this.#roster.noteAnnouncement(node, report, hasOurKeys);
    if (!change) return;
    const type = change === "adopted" ? "adopted" : "booted";
    if (type === "booted") {
      this.#commands.expectNothing(node);
      // A node boots with tracing off, and without the time.
      if (hasOurKeys) this.greet(node);
      this.#commands.release(node, change === "restarted");
    }
    this.#options.onEvent?.({ type, node, micros: report.micros, identity: report.identity });
  }

  #nextId(): number {
    this.#lastId = (this.#lastId + 1) >>> 0;
    return this.#lastId;
  }
}
