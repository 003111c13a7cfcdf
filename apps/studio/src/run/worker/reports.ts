import type { BindingKind } from "@ambience/manifest-model";
import type { CallOutcome, CallRequest, NodeEvent } from "@ambience/wasm-node";

export type LogEvent = Exclude<NodeEvent, { type: "call" }>;

/** What the worker tells the page, a few times a second. */
export interface Report {
  /** The simulation's time. A live cluster has no one clock. */
  micros?: number;
  events: LogEvent[];
  /** The nodes that have booted. */
  running: string[];
  /** Who has called whom since the last report, by `pairOf`. */
  traffic: string[];
}

/** Settles once the page has drawn the report. */
export type Reporter = (report: Report) => Promise<void> | undefined;

export interface CausedCall {
  client: string;
  server: string;
  procedure: string;
  kind: BindingKind;
  times: number;
}

export type CallResult = CallOutcome & { caused: CausedCall[] };

/** A cluster as the worker runs it. */
export interface Running {
  micros(): number | undefined;
  call(request: CallRequest): Promise<CallOutcome>;
  stop(): void;
}

export const maxLogLines = 500;

export const pairOf = (client: string, server: string) => `${client} ${server}`;

/** Counts the calls that are made while one call from the form is open. */
export class CallTally {
  readonly #calls = new Map<string, CausedCall>();

  note({ client, server, procedure, kind }: Omit<CausedCall, "times">): void {
    const key = `${client} ${server} ${procedure}`;
    const times = (this.#calls.get(key)?.times ?? 0) + 1;
    this.#calls.set(key, { client, server, procedure, kind, times });
  }

  /** Those that `instance` made, then those that its servers made, and so on. */
  downstreamOf(instance: string): CausedCall[] {
    const reached = new Set([instance]);
    const caused: CausedCall[] = [];
    for (const client of reached) {
      for (const call of this.#calls.values()) {
        if (call.client !== client) continue;
        caused.push(call);
        reached.add(call.server);
      }
    }
    return caused;
  }
}
