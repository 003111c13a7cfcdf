import { messageOf } from "@ambience/basics";
import type { AgentLog } from "../log.ts";
import { Backoff, pause } from "../pacing.ts";
import {
  type Content,
  clipped,
  type Order,
  openSigned,
  order as orderSchema,
  PROTOCOL_VERSION,
  ProtocolError,
  type Report,
  type Signed,
  signed,
  version,
} from "../protocol/index.ts";
import type { StateFolder } from "../state-folder.ts";
import { HubAway } from "./client.ts";
import type { Contents } from "./contents.ts";
import type { Enrolment } from "./enrol.ts";

const longestPauseMillis = 30_000;
const orderRecord = signed.extend({ version });

interface OrderBookOptions {
  enrolment: Pick<Enrolment, "agent" | "signingKey">;
  state: StateFolder;
  contents: Contents;
  log: AgentLog;
  /** It is on disk, with all that it names. */
  onAccepted(order: Order): void;
  onChange(): void;
}

/** Checks the orders that come, fetches what they name, and keeps the last that was accepted. */
export class OrderBook {
  /** The signature of the last order that came. */
  seen: string | undefined;
  readonly #options: OrderBookOptions;
  #accepted: Order | undefined;
  /** Of the newest order that was genuine, which may still be fetching. */
  #newest = { sequence: -1, signature: "" };
  #refusal: Report["refusal"];
  #intake = { superseded: new AbortController(), done: Promise.resolve() };

  constructor(options: OrderBookOptions) {
    this.#options = options;
  }

  get report(): Pick<Report, "sequence" | "refusal"> {
    return { sequence: this.#accepted?.sequence ?? 0, refusal: this.#refusal };
  }

  /** Takes up the order that an earlier run accepted. It needs no hub. */
  async resume(): Promise<void> {
    const { state, log } = this.#options;
    try {
      const stored = await state.read("order", orderRecord);
      if (!stored) return;
      const order = this.#open(stored);
      this.seen = stored.signature;
      this.#accept(order, stored.signature);
      log.note(`Resuming order ${order.sequence}.`);
    } catch (error) {
      if (!(error instanceof ProtocolError)) throw error;
      log.warn(`The stored order is left aside, until the hub gives one. ${error.message}`);
    }
  }

  /** A good order overtakes one that is still fetching. A bad one disturbs nothing. */
  receive(given: Signed): void {
    this.seen = given.signature;
    if (given.signature === this.#newest.signature) {
      this.#clearRefusal();
      return;
    }
    try {
      const order = this.#open(given);
      const superseded = new AbortController();
      this.#intake.superseded.abort();
      const done = this.#intake.done.then(() => this.#takeIn(order, given, superseded.signal));
      this.#intake = { superseded, done };
      this.#clearRefusal();
    } catch (error) {
      this.#refuse(given, messageOf(error));
    }
  }

  async close(): Promise<void> {
    this.#intake.superseded.abort();
    await this.#intake.done;
  }

  /** Throws a `ProtocolError` unless it is genuine, ours and the newest. */
  #open(given: Signed): Order {
    const { agent, signingKey } = this.#options.enrolment;
    const order = openSigned(signingKey, "order", given, orderSchema);
    if (order.agent !== agent) {
      throw new ProtocolError(`The order is for another agent, ${order.agent}.`);
    }
    const { sequence } = this.#newest;
    if (order.sequence <= sequence) {
      throw new ProtocolError(
        `The order's sequence ${order.sequence} is too old: this agent has had ${sequence}.`,
      );
    }
    this.#newest = { sequence: order.sequence, signature: given.signature };
    return order;
  }

  /** Tries until it is superseded, as a disk may be freed or a hub mended. */
  async #takeIn(order: Order, given: Signed, signal: AbortSignal): Promise<void> {
    const { state, log } = this.#options;
    const backoff = new Backoff(longestPauseMillis);
    while (!signal.aborted) {
      try {
        // The order before is kept too, so that a rollback fetches nothing.
        const kept = this.#accepted ? [this.#accepted, order] : [order];
        await state.prune(
          kept.flatMap(contentsOf).map(({ sha256 }) => sha256),
          kept.flatMap(({ nodes }) => nodes.map(({ node }) => node)),
        );
        await this.#fetchAll(order, signal);
        signal.throwIfAborted();
        await state.write("order", { version: PROTOCOL_VERSION, ...given });
        log.note(`Accepted order ${order.sequence}.`);
        return this.#accept(order, given.signature);
      } catch (error) {
        if (!signal.aborted && !(error instanceof HubAway)) this.#refuse(given, messageOf(error));
        await pause(backoff.next(), signal);
      }
    }
  }

  async #fetchAll(order: Order, signal: AbortSignal): Promise<void> {
    const { contents } = this.#options;
    for (const content of contentsOf(order)) await contents.get(content, signal);
    for (const assignment of [...order.nodes, ...order.boards]) {
      await contents.planOf(assignment, signal);
    }
  }

  #accept(order: Order, signature: string): void {
    this.#accepted = order;
    if (this.#refusal?.signature === signature) this.#refusal = undefined;
    this.#options.onAccepted(order);
    this.#options.onChange();
  }

  #refuse({ signature }: Signed, why: string): void {
    const reason = clipped(why);
    if (this.#refusal?.signature === signature && this.#refusal.reason === reason) return;
    this.#refusal = { signature, reason };
    this.#options.log.warn(`Refused an order, and what runs goes on. ${reason}`);
    this.#options.onChange();
  }

  #clearRefusal(): void {
    this.#refusal = undefined;
    this.#options.onChange();
  }
}

function contentsOf({ nodes, boards }: Order): Content[] {
  const all = [
    ...nodes.flatMap(({ plan, image }) => [plan, image]),
    ...boards.flatMap(({ plan, update }) => (update ? [plan, update] : [plan])),
  ];
  return [...new Map(all.map((content) => [content.sha256, content])).values()];
}
