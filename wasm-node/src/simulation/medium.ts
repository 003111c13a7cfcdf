import type { LinkConditions, PlannedNetwork } from "@ambience/manifest-model";
import type { Random } from "./random.ts";

/** A sender with this much still to transmit drops what it is given, as a full queue does. */
const BACKLOG_LIMIT_MICROS = 1_000_000;

/** A cut, or what holds for now in place of the manifest's conditions. */
export type Impairment = "cut" | Partial<LinkConditions>;

type Sender = { idleAt: number; lastArrival: number };

/** One simulated network: it decides when a frame arrives, and how many times. */
export class Medium {
  /** By the id of the node whose link it is. That of the whole network is under `undefined`. */
  readonly impairments = new Map<number | undefined, Impairment>();
  /** As the manifest has it. A rollout may change it. */
  network: PlannedNetwork;
  readonly #random: Random;
  readonly #senders = new Map<number, Sender>();

  constructor(network: PlannedNetwork, random: Random) {
    this.network = network;
    this.#random = random;
  }

  /** Nothing while the way is cut. A link's outrank the network's, and the sender's come first. */
  conditionsBetween(senderId: number, receiverId: number): PlannedNetwork | undefined {
    if (this.impairments.size === 0) return this.network;
    const met = [undefined, receiverId, senderId].map((id) => this.impairments.get(id));
    return met.includes("cut") ? undefined : Object.assign({ ...this.network }, ...met);
  }

  arrivals(senderId: number, receiverId: number, bytes: number, now: number): number[] {
    const conditions = this.conditionsBetween(senderId, receiverId);
    if (!conditions) return [];
    const { kind, mtu, bitsPerSecond, latencyMicros, jitterMicros, loss, duplicate } = conditions;
    const sender = this.#senderWith(senderId);
    if (bytes > mtu || sender.idleAt - now > BACKLOG_LIMIT_MICROS) return [];

    sender.idleAt = Math.max(sender.idleAt, now) + (bytes * 8e6) / bitsPerSecond;
    if (this.#random.fraction() < loss) return [];
    const copies = this.#random.fraction() < duplicate ? 2 : 1;
    const keepsOrder = kind === "serial" || kind === "websocket";
    const arrivals: number[] = [];
    while (arrivals.length < copies) {
      const due = Math.ceil(sender.idleAt + latencyMicros + jitterMicros * this.#random.fraction());
      sender.lastArrival = keepsOrder ? Math.max(sender.lastArrival, due) : due;
      arrivals.push(sender.lastArrival);
    }
    return arrivals;
  }

  #senderWith(id: number): Sender {
    const known = this.#senders.get(id);
    if (known) return known;
    const sender = { idleAt: 0, lastArrival: 0 };
    this.#senders.set(id, sender);
    return sender;
  }
}
