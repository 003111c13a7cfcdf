import { randomBytes } from "node:crypto";
import { messageOf } from "@ambience/basics";
import type { AgentLog } from "../log.ts";
import { Backoff, Bell, pause } from "../pacing.ts";
import {
  clipped,
  limits,
  openSigned,
  type Poll,
  PROTOCOL_VERSION,
  ProtocolError,
  pollAnswer,
  type Question,
  type Reply,
  type Report,
  type Request,
  request as requestSchema,
  routes,
  type Signed,
} from "../protocol/index.ts";
import type { HubClient } from "./client.ts";
import type { OrderBook } from "./order-book.ts";
import { Outbox } from "./outbox.ts";

const longestPauseMillis = 10_000;
/** Log lines wait this long for company, and a hub that holds no poll is not asked more often. */
const gatherMillis = 200;
/** Counting those whose replies have yet to go. */
const maxOpenRequests = 64;

interface HubLinkOptions {
  hub: HubClient;
  signingKey: string;
  orders: OrderBook;
  log: AgentLog;
  describe(): Pick<Report, "machine" | "emulatesBoards" | "nodes">;
  answer(question: Question): Promise<Reply>;
}

/** The agent's two conversations with its hub: it polls, and it reports. Neither ever gives up. */
export class HubLink {
  readonly #options: HubLinkOptions;
  readonly #outbox = new Outbox();
  readonly #news = new Bell();
  #gathering: NodeJS.Timeout | undefined;
  #openRequests = 0;
  /** What was last said of the connection. */
  #state: string | undefined;

  constructor(options: HubLinkOptions) {
    this.#options = options;
  }

  async run(signal: AbortSignal): Promise<void> {
    await Promise.all([this.#keepPolling(signal), this.#keepReporting(signal)]);
    clearTimeout(this.#gathering);
  }

  reportSoon(): void {
    this.#news.ring();
  }

  addLine(node: string, instance: string, text: string): void {
    this.#outbox.addLine(node, instance, text);
    this.#gather();
  }

  async #keepPolling(signal: AbortSignal): Promise<void> {
    const { hub, orders } = this.#options;
    const backoff = new Backoff(longestPauseMillis);
    while (!signal.aborted) {
      const challenge = randomBytes(16).toString("hex");
      const poll: Poll = { version: PROTOCOL_VERSION, challenge, seen: orders.seen };
      try {
        const { order, requests } = await hub.ask(routes.poll, poll, pollAnswer, signal);
        const isNew = order !== undefined && order.signature !== orders.seen;
        if (isNew) orders.receive(order);
        for (const request of this.#genuine(requests, challenge)) void this.#serve(request);
        backoff.reset();
        if (!isNew && requests.length === 0) await pause(gatherMillis, signal);
      } catch (error) {
        if (signal.aborted) return;
        if (error instanceof ProtocolError) this.#options.log.warn(error.message);
        // A hub that has restarted knows nothing until it has a report.
        this.reportSoon();
        await pause(backoff.next(), signal);
      }
    }
  }

  async #keepReporting(signal: AbortSignal): Promise<void> {
    const { hub, orders, describe } = this.#options;
    const backoff = new Backoff(longestPauseMillis);
    while (!signal.aborted) {
      const { acknowledge, ...waiting } = this.#outbox.peek();
      const report: Report = {
        version: PROTOCOL_VERSION,
        ...describe(),
        ...orders.report,
        ...waiting,
      };
      try {
        await hub.tell(routes.report, report, signal);
        acknowledge();
        backoff.reset();
        this.#say("note", "Connected to the hub.");
        if (this.#outbox.replyCount > 0) continue;
        if (!this.#outbox.isEmpty) this.#gather();
        await this.#news.wait(signal, limits.reportMillis);
      } catch (error) {
        if (!signal.aborted) this.#say("warn", `${messageOf(error)} What runs goes on.`);
        await pause(backoff.next(), signal);
      }
    }
  }

  /** Each once, and only those that were signed for this very poll. */
  #genuine(given: Signed[], challenge: string): Request[] {
    const { signingKey, log } = this.#options;
    const requests = new Map<string, Request>();
    for (const each of given) {
      try {
        const request = openSigned(signingKey, "request", each, requestSchema);
        if (request.challenge !== challenge) {
          throw new ProtocolError("It was signed for another poll.");
        }
        requests.set(request.id, request);
      } catch (error) {
        log.warn(`Refused a request. ${messageOf(error)}`);
      }
    }
    return [...requests.values()];
  }

  async #serve({ id, question }: Request): Promise<void> {
    let reply: Reply;
    try {
      if (++this.#openRequests + this.#outbox.replyCount > maxOpenRequests) {
        throw new Error(`The agent has ${maxOpenRequests} requests open already.`);
      }
      reply = await this.#options.answer(question);
    } catch (error) {
      reply = { type: "refused", reason: clipped(messageOf(error)) };
    }
    this.#openRequests--;
    if (this.#outbox.replyCount < 2 * maxOpenRequests) this.#outbox.addReply({ id, reply });
    this.reportSoon();
  }

  #gather(): void {
    this.#gathering ??= setTimeout(() => {
      this.#gathering = undefined;
      this.reportSoon();
    }, gatherMillis);
  }

  #say(how: "note" | "warn", state: string): void {
    if (state !== this.#state) this.#options.log[how](state);
    this.#state = state;
  }
}
