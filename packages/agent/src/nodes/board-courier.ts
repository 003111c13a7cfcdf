import { messageOf } from "@ambience/basics";
import type { Plan } from "@ambience/manifest-model";
import {
  type BoardCall,
  type BoardStatus,
  boardStatus,
  updateBoard,
} from "@ambience/rollout/boards";
import type { Contents } from "../hub/contents.ts";
import type { AgentLog } from "../log.ts";
import { Backoff, millisSince, now, pause } from "../pacing.ts";
import { type BoardOrder, clipped, limits, type NodeReport } from "../protocol/index.ts";
import { describeAssignment, Sightings } from "./sightings.ts";

const longestPauseMillis = 60_000;
/** Each question costs the board's radio, so it is asked often only while a rollout may be watching. */
const probes = { eagerMillis: 2000, eagerForMillis: 60_000, idleMillis: 30_000 };

/** A rollout that watches a sleeper asks for each question itself. */
function probePause(watchedMillis: number, isSoundAsleep: boolean): number {
  if (isSoundAsleep) return limits.sleeperProbeMillis;
  return watchedMillis < probes.eagerForMillis ? probes.eagerMillis : probes.idleMillis;
}

export interface CourierSurroundings {
  contents: Contents;
  log: AgentLog;
  /** Calls into the mesh at one of the agent's nodes. */
  gatewayAt(node: string): BoardCall;
  onChange(): void;
}

interface Route {
  plan: Plan;
  call: BoardCall;
  sleeps: boolean;
}

/** Brings one board the update that it is ordered to have, and then keeps an eye on it. */
export class BoardCourier {
  readonly #name: string;
  readonly #around: CourierSurroundings;
  readonly #sightings: Sightings;
  #wanted: BoardOrder | undefined;
  #superseded = new AbortController();
  #errand: Promise<void> = Promise.resolve();
  #route: Route | undefined;
  #status: BoardStatus | undefined;
  #outcome: Pick<NodeReport, "state" | "error" | "progress"> = { state: "changing" };

  constructor(name: string, surroundings: CourierSurroundings) {
    this.#name = name;
    this.#around = surroundings;
    this.#sightings = new Sightings(surroundings.onChange);
  }

  get report(): NodeReport {
    return {
      node: this.#name,
      assignment: this.#wanted?.id,
      sequence: this.#status?.sequence,
      ...this.#outcome,
      ...this.#sightings.report,
    };
  }

  get hasUpdate(): boolean {
    return this.#wanted?.update !== undefined;
  }

  /** With no order it leaves the board as it is, which keeps what it has received. */
  want(order: BoardOrder | undefined): void {
    if (JSON.stringify(order) === JSON.stringify(this.#wanted)) return;
    this.#wanted = order;
    this.#outcome = { state: "changing" };
    this.#superseded.abort();
    this.#superseded = new AbortController();
    const { signal } = this.#superseded;
    if (order) this.#errand = this.#errand.then(() => this.#serve(order, signal));
  }

  /** Asks the board how it is. Resolves with whether it answered. */
  async probe(): Promise<boolean> {
    const route = this.#route;
    const status = route && (await boardStatus(route.call, route.plan, this.#name));
    if (status) this.#hear(status);
    return status !== undefined;
  }

  async #serve(order: BoardOrder, signal: AbortSignal): Promise<void> {
    const backoff = new Backoff(longestPauseMillis);
    while (!signal.aborted) {
      try {
        const verdict = await this.#deliver(order, await this.#findRoute(order, signal), signal);
        await this.#watch(order, verdict, signal);
      } catch (error) {
        if (!signal.aborted) this.#fail(messageOf(error));
        await pause(backoff.next(), signal);
      }
    }
  }

  async #findRoute(order: BoardOrder, signal: AbortSignal): Promise<Route> {
    const { plan, node } = await this.#around.contents.planOf(order, signal);
    if (!node.updates) throw new Error(`Board ${this.#name} has no \`updates\` in its plan.`);
    this.#route = {
      plan,
      call: this.#around.gatewayAt(node.updates.via),
      sleeps: node.sleep !== undefined,
    };
    return this.#route;
  }

  /** Resolves with why the board will not have the update, if so. Rejects if it is worth another try. */
  async #deliver({ update }: BoardOrder, { plan, call }: Route, signal: AbortSignal) {
    if (!update) return undefined;
    const sealed = await this.#around.contents.get(update, signal);
    const onProgress = ({ sent, total }: { sent: number; total: number }) => {
      if (signal.aborted) return;
      const tenths = (done = -total) => Math.floor((10 * done) / total);
      const isNews = tenths(sent) !== tenths(this.#outcome.progress?.done);
      this.#outcome = { state: "changing", progress: { done: sent, total } };
      if (!isNews) return;
      this.#around.log.note(`Board ${this.#name} has ${sent} of its update's ${total} bytes.`);
      this.#around.onChange();
    };
    // Or a hub would take a board in a long transfer for a silent one.
    const noting: BoardCall = async (request) => {
      const outcome = await call(request);
      if (outcome.ok) this.#sightings.answered();
      return outcome;
    };
    const result = await updateBoard(noting, plan, this.#name, sealed, { signal, onProgress });
    if (result.outcome === "unreachable") throw new Error(result.reason);
    return result.outcome === "confirmed" ? undefined : result.reason;
  }

  async #watch(order: BoardOrder, verdict: string | undefined, signal: AbortSignal): Promise<void> {
    const since = now();
    while (!signal.aborted) {
      const hasAnswered = await this.probe();
      signal.throwIfAborted();
      if (hasAnswered && this.#sightings.identity === order.identity) this.#succeed(order);
      else if (verdict) this.#fail(verdict);
      else if (hasAnswered) {
        this.#fail(`Board ${this.#name} runs another image than its order names.`);
      }
      const isWell = hasAnswered && this.#outcome.state === "running";
      await pause(probePause(millisSince(since), isWell && this.#route?.sleeps === true), signal);
    }
  }

  /** A board with no owner tells of a crash only by its count of restarts. */
  #hear(status: BoardStatus): void {
    const before = this.#status?.identity === status.identity ? this.#status : undefined;
    this.#status = status;
    for (const { group, restarts } of status.groups) {
      const earlier = before?.groups.find((each) => each.group === group)?.restarts ?? restarts;
      if (restarts > earlier) this.#sightings.crashed({ group, reason: "it was restarted" });
    }
    if (before && status.uptimeMicros < before.uptimeMicros && this.#outcome.state === "running") {
      this.#sightings.crashed({ reason: "the board has rebooted" });
    }
    this.#sightings.heard(status.identity, status.groups);
  }

  #succeed(order: BoardOrder): void {
    if (this.#outcome.state === "running") return;
    this.#outcome = { state: "running" };
    this.#sightings.reached(order);
    this.#around.log.note(`Board ${this.#name} runs ${describeAssignment(order)}.`);
  }

  #fail(reason: string): void {
    const error = clipped(reason);
    if (error === this.#outcome.error) return;
    this.#outcome = { state: "failed", error };
    this.#around.log.warn(error);
    this.#around.onChange();
  }
}
