import type { GuestCall, HostAnswer } from "../host/gateway.ts";

/** `drain_limit` of kernel/node/handover/adoption.hpp. */
const LIMIT_MILLISECONDS = 5000;

/** A live node's calls from outside the cluster, which must not fail for a planned restart. */
export class Guests {
  readonly #offer: (call: GuestCall) => Promise<HostAnswer>;
  readonly #open = new Set<Promise<HostAnswer>>();
  #back: Promise<unknown> | undefined;

  constructor(offer: (call: GuestCall) => Promise<HostAnswer>) {
    this.#offer = offer;
  }

  async call(call: GuestCall): Promise<HostAnswer> {
    if (this.#back) {
      const began = performance.now();
      await this.#back;
      const withinMicros = call.withinMicros - Math.floor(1000 * (performance.now() - began));
      return withinMicros > 0
        ? this.call({ ...call, withinMicros })
        : { ok: false, error: "timeout" };
    }
    const answer = this.#offer(call);
    this.#open.add(answer);
    return answer.finally(() => this.#open.delete(answer));
  }

  /** Lets the open calls end, and keeps new ones waiting until `restart` has. */
  whileAway(restart: () => Promise<void>): Promise<void> {
    const away = this.#letEnd()
      .then(restart)
      .finally(() => {
        this.#back = undefined;
      });
    this.#back = away.catch(() => {});
    return away;
  }

  #letEnd(): Promise<unknown> {
    return new Promise((resolve) => {
      const timer = setTimeout(resolve, LIMIT_MILLISECONDS);
      void Promise.allSettled(this.#open)
        .then(resolve)
        .finally(() => clearTimeout(timer));
    });
  }
}
