import { encodeMessage } from "@ambience/lidl-lang";
import { type CallError, findProcedure, idOf, type Plan } from "@ambience/manifest-model";
import type { CallOutcome, CallRequest, NodeEvent } from "../cluster.ts";
import type { NodeMetrics } from "../metrics.ts";
import type { NodeTarget } from "../replacement.ts";
import { readResult } from "../results.ts";
import { ClusterView } from "./cluster-view.ts";
import { Interpreter } from "./events.ts";
import { Exchanges } from "./exchanges.ts";
import { GatheredMetrics } from "./gathered-metrics.ts";
import {
  bootedMessage,
  callMessage,
  crashMessage,
  drainMessage,
  helloMessage,
  metricsMessage,
  parseReport,
  type Report,
  revokeMessage,
} from "./messages.ts";
import type { Opened } from "./seals.ts";

export const DEFAULT_DEADLINE_MICROS = 5_000_000;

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

export interface NodeStatus {
  identity: string;
  /** Differs from one boot to the next. */
  epoch: number;
  micros: number;
  messageLimit: number;
  /** The id of the greeting that this answers. */
  greeting: number;
  /** Otherwise it was built by another project, or before the keys were rotated. */
  hasOurKeys: boolean;
}

export interface OpenCall {
  node: string;
  withinMicros: number;
  /** Ends the call from this side, if it is still open. */
  fail(error: CallError, micros: number): void;
}

/** Speaks the owner's channels of a whole cluster. Nodes keep the deadlines, and so it has no timers. */
export class Owner {
  readonly view: ClusterView;
  readonly #options: OwnerOptions;
  readonly #interpreter: Interpreter;
  readonly #statuses = new Map<string, NodeStatus>();
  readonly #exchanges: Exchanges;
  readonly #metrics: GatheredMetrics;
  /** The image whose groups each node runs. It announces that only once it has finished adopting it. */
  readonly #running = new Map<string, string>();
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
    const statusOf = (node: string) => this.statusOf(node);
    this.#exchanges = new Exchanges({ statusOf, send: options.send, micros });
    this.#metrics = new GatheredMetrics(this.view);
    this.#isTracing = options.trace ?? false;
    this.#lastId = firstId;
  }

  /** What the node last said of itself: a new object for each answer to `greet`. */
  statusOf(node: string): NodeStatus | undefined {
    return this.#statuses.get(node);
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
    this.view.noteRunning(node, this.#running.get(node) ?? "");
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
    const fail = this.#exchanges.begin(id, {
      node,
      write: () => drainMessage(id),
      read: () => true,
      settle: (outcome) => {
        if (!outcome.ok && outcome.error === "busy") {
          this.#exchanges.expectNothing(node);
          this.#exchanges.release(node, false);
        }
        settle(outcome);
      },
    });
    if (this.#exchanges.isOpen(id)) this.#exchanges.expectDrain(node);
    const repeat = () => this.#exchanges.repeat(id);
    return { node, withinMicros: DEFAULT_DEADLINE_MICROS, fail, repeat };
  }

  /** From `drain` until the node's next boot. */
  isDraining(node: string): boolean {
    return this.#exchanges.isDraining(node);
  }

  call(request: CallRequest, settle: (outcome: CallOutcome) => void): OpenCall {
    const { plan, instance } = this.view.find(request.instance) ?? {};
    const procedure = plan && findProcedure(plan, request.instance, request.procedure);
    if (!instance || !procedure) {
      throw new Error(`There is no procedure ${request.instance}.${request.procedure}.`);
    }
    const client = this.view.clientFor(request);
    if (request.as !== undefined && !client) throw new Error(`There is no instance ${request.as}.`);
    const { node } = client ?? instance;
    const payload = encodeMessage(procedure.parameters, request.with);
    const withinMicros = request.withinMicros ?? DEFAULT_DEADLINE_MICROS;
    const id = this.#nextId();
    const target = { instance: instance.id, procedure: procedure.fingerprint, client: client?.id };
    const read = (result: Uint8Array) => readResult(procedure, result);
    const write = (leftMicros: number) => callMessage(id, target, leftMicros, payload);
    const fail = this.#exchanges.begin(id, { node, withinMicros, write, read, settle });
    return { node, withinMicros, fail };
  }

  /** It ends as a call does, and with `too_large` if the node has no room for them all. */
  revoke(node: string, ids: Uint8Array[], settle: (outcome: CallOutcome) => void): OpenCall {
    const id = this.#nextId();
    const write = () => revokeMessage(id, ids);
    const fail = this.#exchanges.begin(id, { node, write, read: () => true, settle });
    return { node, withinMicros: DEFAULT_DEADLINE_MICROS, fail };
  }

  /** Until the node's next boot, new calls to it wait here. */
  expectReboot(node: string): void {
    this.#exchanges.expectReboot(node);
  }

  /** Ends the node's open calls, and takes its next answer for its first. */
  forget(node: string): void {
    this.#statuses.delete(node);
    this.#running.delete(node);
    this.#exchanges.expectNothing(node);
    this.#exchanges.abandon(node);
  }

  /** Ends every open call. */
  abandon(): void {
    this.#exchanges.abandon();
  }

  receive(node: string, { message, isGenuine }: Opened): void {
    const report = parseReport(message);
    if (!report) return;
    if (report.type === "crashed" && report.willReboot) this.expectReboot(node);
    if (report.type === "identity") this.#noteIdentity(node, report, isGenuine);
    else if (report.type === "result") this.#exchanges.noteResult(node, report);
    else if (report.type === "metrics") this.#metrics.note(node, report);
    else if (report.type === "switched") this.#noteRunning(node, report.identity);
    else this.#noteEvent(node, report);
  }

  #noteRunning(node: string, identity: string): void {
    this.#running.set(node, identity);
    this.view.noteRunning(node, identity);
  }

  #noteEvent(node: string, report: Parameters<Interpreter["toEvent"]>[2]): void {
    const event = this.#interpreter.toEvent(node, this.#running.get(node), report);
    if (report.type === "span" && event.type === "span" && event.kind === "owner") {
      this.#exchanges.noteTrace(node, report.client, report.trace);
    }
    this.#options.onEvent?.(event);
  }

  #noteIdentity(
    node: string,
    report: Extract<Report, { type: "identity" }>,
    hasOurKeys: boolean,
  ): void {
    const { identity, epoch, micros, messageLimit } = report;
    const before = this.#statuses.get(node);
    this.#statuses.set(node, {
      identity,
      epoch,
      micros,
      messageLimit,
      greeting: report.id,
      hasOurKeys,
    });
    if (before?.epoch === epoch && before.identity === identity) return;
    this.#noteRunning(node, identity);
    if (before?.epoch === epoch) {
      this.#options.onEvent?.({ type: "adopted", node, micros, identity });
      return;
    }
    this.#exchanges.expectNothing(node);
    // A node boots with tracing off, and without the time.
    if (hasOurKeys) this.greet(node);
    this.#exchanges.release(node, before !== undefined);
    this.#options.onEvent?.({ type: "booted", node, micros, identity });
  }

  #nextId(): number {
    this.#lastId = (this.#lastId + 1) >>> 0;
    return this.#lastId;
  }
}
