import { sum } from "@ambience/basics";
import type { BindingKind, Plan } from "@ambience/manifest-model";
import type { NodeEvent, SpanEvent } from "../cluster.ts";
import { type EnergyEstimate, estimateEnergy, type NodeWork } from "./energy.ts";

export interface CallTally {
  calls: number;
  errors: number;
  /** As their clients saw them, the errors included. */
  totalMicros: number;
  worstMicros: number;
}

export const noCalls = (): CallTally => ({ calls: 0, errors: 0, totalMicros: 0, worstMicros: 0 });

export function countCall(tally: CallTally, { outcome, durationMicros }: SpanEvent): void {
  tally.calls++;
  if (outcome !== "ok") tally.errors++;
  tally.totalMicros += durationMicros;
  tally.worstMicros = Math.max(tally.worstMicros, durationMicros);
}

/** The calls that were held for one sleeper. The times are of those that were delivered. */
export interface HeldTally {
  delivered: number;
  expired: number;
  totalMicros: number;
  worstMicros: number;
}

export interface Figures {
  /** By the way that they took. A scenario's own calls are the owner's. */
  calls: Record<BindingKind | "owner", CallTally>;
  /** Handed to each network, with heads, acknowledgements and retries, on every hop. */
  bytes: Record<string, number>;
  /** The part of them on `radio` and `xbee` networks. */
  radioBytes: number;
  /** By sleeper. */
  held: Record<string, HeldTally>;
  /** In the order of the plan. */
  energy: EnergyEstimate[];
}

/** The totals of a run. It holds a few numbers for each node, however long that lasts. */
export class Meter {
  readonly #plan: Plan;
  readonly #calls = { owner: noCalls(), direct: noCalls(), ipc: noCalls(), network: noCalls() };
  readonly #held = new Map<string, HeldTally>();
  /** By network, then by sender. */
  readonly #sent: ReadonlyMap<string, Map<string, number>>;

  constructor(plan: Plan) {
    this.#plan = plan;
    this.#sent = new Map(plan.networks.map(({ name }) => [name, new Map()]));
  }

  note(event: NodeEvent): void {
    if (event.type === "span") countCall(this.#calls[event.kind], event);
    if (event.type !== "held" || event.outcome === "no room") return;
    const none = { delivered: 0, expired: 0, totalMicros: 0, worstMicros: 0 };
    const tally = this.#held.get(event.sleeper) ?? none;
    this.#held.set(event.sleeper, tally);
    tally[event.outcome]++;
    if (event.outcome === "expired") return;
    tally.totalMicros += event.heldMicros;
    tally.worstMicros = Math.max(tally.worstMicros, event.heldMicros);
  }

  noteSent(network: string, from: string, bytes: number): void {
    const senders = this.#sent.get(network);
    senders?.set(from, (senders.get(from) ?? 0) + bytes);
  }

  figures(workOf: (node: string) => NodeWork): Figures {
    const { networks, nodes } = this.#plan;
    const bytesOn = (network: string) => sum([...(this.#sent.get(network)?.values() ?? [])]);
    const radios = networks.filter(({ kind }) => kind === "radio" || kind === "xbee");
    return {
      calls: structuredClone(this.#calls),
      bytes: Object.fromEntries(networks.map(({ name }) => [name, bytesOn(name)])),
      radioBytes: sum(radios.map(({ name }) => bytesOn(name))),
      held: structuredClone(Object.fromEntries(this.#held)),
      energy: nodes.map((node) => {
        const sentOn = (network: string) => this.#sent.get(network)?.get(node.name) ?? 0;
        return estimateEnergy(this.#plan, node, workOf(node.name), sentOn);
      }),
    };
  }
}
