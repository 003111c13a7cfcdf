// A fleet of nodes that take seeded times to obey, for tests of the engine alone.

import { Random } from "../../../../wasm-node/src/simulation/random.ts";
import type { Crash, Design, Fleet, NodeReport, Order, Rollout, Target } from "../../src/index.ts";
import { gapsIn, type Running, runningOn } from "./gaps.ts";

export const SECOND = 1_000_000;

export class ModelFleet implements Fleet {
  readonly running: Running;
  /** Each node's latest. */
  readonly orders = new Map<string, Order>();
  readonly identities = new Map<string, string | undefined>();
  /** Of every state that it has been in. */
  readonly gaps = new Set<string>();
  /** They neither obey nor report. */
  readonly unreachable = new Set<string>();
  /** Hears of each order as it is carried out. A sentence refuses it. */
  onObey: (order: Order) => string | undefined = () => undefined;
  /** Has the last word on each report. */
  amend: (node: string, report: NodeReport) => NodeReport = (_, report) => report;
  delayOf: (order: Order) => number = () => this.#random.fraction() * 2 * SECOND;
  readonly #random: Random;
  readonly #dueAt = new Map<string, number>();
  readonly #taken = new Map<string, NodeReport["order"]>();
  readonly #crashes = new Map<string, Crash[]>();
  readonly #reports = new Map<string, NodeReport>();
  #now = 1000 * SECOND;

  constructor(from: Design | undefined, rollout: Rollout, seed = 1) {
    this.running = runningOn(from);
    this.#random = new Random(seed, 0);
    for (const [node, target] of endsOf(rollout, "before")) {
      this.identities.set(node, target?.identity);
    }
    this.#report();
  }

  now = () => this.#now;

  async tell(order: Order): Promise<void> {
    if (this.orders.get(order.node)?.id === order.id) return;
    this.orders.set(order.node, order);
    this.#dueAt.set(order.node, this.#now + this.delayOf(order));
  }

  async hear(node: string): Promise<NodeReport | undefined> {
    return this.#reports.get(node);
  }

  async wait(micros: number): Promise<void> {
    this.#now += micros;
    for (const [node, dueAt] of [...this.#dueAt].sort(([, a], [, b]) => a - b)) {
      const order = this.orders.get(node);
      if (this.unreachable.has(node)) continue;
      this.#taken.set(node, { id: order.id, state: "working" });
      if (dueAt <= this.#now) this.#obey(order);
    }
    this.#report();
  }

  crash(node: string, group: string): void {
    const crash = { group, atMicros: this.#now, reason: "it trapped" };
    this.#crashes.set(node, [...(this.#crashes.get(node) ?? []), crash].slice(-4));
  }

  #obey(order: Order): void {
    const { node, id, target } = order;
    this.#dueAt.delete(node);
    const reason = this.onObey(order);
    this.#taken.set(node, reason ? { id, state: "failed", reason } : { id, state: "done" });
    if (reason) return;
    this.running.set(node, target?.plan);
    this.identities.set(node, target?.identity);
    for (const gap of gapsIn(this.running)) this.gaps.add(gap);
  }

  #report(): void {
    for (const [node, identity] of this.identities) {
      if (this.unreachable.has(node)) continue;
      const report = {
        heardAtMicros: this.#now,
        identity,
        isUp: identity !== undefined,
        order: this.#taken.get(node),
        crashes: this.#crashes.get(node) ?? [],
      };
      this.#reports.set(node, this.amend(node, report));
    }
  }
}

/** What each node runs at the start of the rollout, or at its end. */
function endsOf({ waves, bystanders }: Rollout, end: "before" | "after") {
  const moves = [...waves.flatMap((wave) => wave.moves), ...bystanders];
  const inTurn = end === "before" ? moves.reverse() : moves;
  return new Map<string, Target | undefined>(inTurn.map((move) => [move.node, move[end]]));
}

export const identitiesAt = (rollout: Rollout, end: "before" | "after") =>
  new Map([...endsOf(rollout, end)].map(([node, target]) => [node, target?.identity]));
