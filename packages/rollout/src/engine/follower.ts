import { formatDuration } from "@ambience/manifest-model";
import type { Failure, NodeReport } from "../rollout-types.ts";
import { patienceFor, type RolloutLimits } from "./limits.ts";
import type { Errand } from "./orders.ts";

/** Follows one node towards one order, report by report. */
export class Follower {
  readonly node: string;
  /** When it was first found to run its image. */
  arrivedAt: number | undefined;
  /** Since when it has run its image with every group up, without a break. */
  upSince: number | undefined;
  readonly #order: Errand["order"];
  readonly #patience: ReturnType<typeof patienceFor>;
  #report: NodeReport | undefined;
  #progressAt: number;
  #mostSent = 0;
  #hasBeenUp = false;

  constructor({ move, order }: Errand, limits: RolloutLimits, now: number) {
    this.node = order.node;
    this.#order = order;
    this.#patience = patienceFor(move, limits);
    this.#progressAt = now;
  }

  /** Only what it has never reached before is progress, so a node in a loop runs out of time. */
  hear(report: NodeReport | undefined, now: number): void {
    this.#report = report;
    if (this.hasArrived) this.arrivedAt ??= now;
    const isUp = this.hasArrived && (!this.#order.target || report?.isUp === true);
    const sent = this.transfer?.sent ?? 0;
    if (sent > this.#mostSent || (isUp && !this.#hasBeenUp)) this.#progressAt = now;
    this.#mostSent = Math.max(sent, this.#mostSent);
    this.#hasBeenUp ||= isUp;
    this.upSince = isUp ? (this.upSince ?? now) : undefined;
  }

  get hasArrived(): boolean {
    return this.#taken?.state === "done" && this.#report?.identity === this.#order.target?.identity;
  }

  get transfer(): NodeReport["transfer"] {
    return this.#taken?.state === "working" ? this.#report?.transfer : undefined;
  }

  get refusal(): Failure | undefined {
    if (this.#taken?.state !== "failed") return undefined;
    const reason = `${this.node} did not take its image. ${this.#taken.reason ?? ""}`.trim();
    return { kind: "refused", node: this.node, reason };
  }

  /** A node that has stopped has nothing more to say. */
  isHeardSince(micros: number): boolean {
    return !this.#order.target || (this.#report?.heardAtMicros ?? -Infinity) >= micros;
  }

  /** Its patience begins no sooner than `from`. */
  timeout(now: number, from = -Infinity): Failure | undefined {
    const { stalledMicros } = this.#patience;
    if (now <= Math.max(this.#progressAt, from) + stalledMicros) return undefined;
    const reason = `${this.node} ${this.#shortfall} within ${formatDuration(stalledMicros)}.`;
    return { kind: "timeout", node: this.node, reason };
  }

  /** Silence before `listeningSince` does not count, for nobody could have heard it. */
  isSilent(now: number, listeningSince: number): boolean {
    const sentAt = this.#mostSent > 0 ? this.#progressAt : -Infinity;
    const heardAt = Math.max(this.#report?.heardAtMicros ?? -Infinity, sentAt, listeningSince);
    return now - heardAt > this.#patience.silentMicros;
  }

  get #taken(): NodeReport["order"] {
    const taken = this.#report?.order;
    return taken?.id === this.#order.id ? taken : undefined;
  }

  get #shortfall(): string {
    if (!this.#taken) return "did not take up its order";
    if (!this.#order.target) return "did not stop";
    if (this.transfer) return "took no more of its image";
    if (!this.hasArrived) return "did not announce its new image";
    return this.upSince === undefined ? "did not start all of its groups" : "was not heard again";
  }
}
