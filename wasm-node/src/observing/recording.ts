import type { Value } from "@ambience/lidl-lang";
import type { FaultStep, Plan } from "@ambience/manifest-model";
import type { NodeEvent, SpanEvent } from "../cluster.ts";
import { brief, briefMembers } from "./brief.ts";
import { type Exchange, Exchanges } from "./exchanges.ts";
import type {
  AwakeRecord,
  BurstRecord,
  CallRecord,
  HeldRecord,
  Parties,
  Recorded,
} from "./records.ts";
import type { Transmission } from "./transmission.ts";

/** The most records that are held. A quarter of them go at a time. */
export const recordLimit = 20_000;
const UNCLAIMED_LIMIT = 8;

const faultWords = {
  cut: "cut",
  degrade: "degraded",
  heal: "healed",
  restart: "power-cycled",
  "power-off": "switched off",
  "power-on": "switched on",
};

type EventOf<Type> = Extract<NodeEvent, { type: Type }>;

/** The latest calls, frames and moments of a cluster, pieced together. It needs one clock for all. */
export class Recording {
  readonly #placeOf: ReadonlyMap<string, { node: string; group: string }>;
  readonly #records: Recorded[] = [];
  readonly #calls = new Map<number, CallRecord>();
  readonly #open = new Set<CallRecord>();
  /** By node. */
  readonly #wakings = new Map<string, AwakeRecord>();
  readonly #exchanges = new Exchanges();
  #lastId = 0;

  constructor(plan: Plan) {
    this.#placeOf = new Map(plan.instances.map((instance) => [instance.name, instance]));
  }

  /** In the order in which they became known. */
  get records(): readonly Recorded[] {
    return this.#records;
  }

  /** How many have gone, for lack of room. */
  get dropped(): number {
    return this.#lastId - this.#records.length;
  }

  find(id: number): Recorded | undefined {
    return this.#records[id - this.dropped - 1];
  }

  note(event: NodeEvent): void {
    const { node, micros } = event;
    switch (event.type) {
      case "call":
        if (event.span !== 0) this.#begin(event, event);
        break;
      case "payload":
        this.#notePayload(event);
        break;
      case "sent":
        this.#claim(this.#exchanges.of(event.head.exchange), this.#calls.get(event.span));
        break;
      case "span":
        this.#noteEnd(event);
        break;
      case "listening":
        this.#endWaking(node, micros);
        if (event.isListening) this.#beginWaking(node, micros);
        break;
      case "held":
        this.#noteHeld(event);
        break;
      case "booted":
        this.#endWaking(node, micros);
        this.#abandon(micros, ({ lane }) => lane === node);
        this.#mark(node, micros, "booted");
        break;
      case "crashed":
        this.#abandon(micros, ({ client }) => this.#placeOf.get(client)?.group === event.group);
        this.#mark(node, micros, `${event.group} crashed: ${event.reason}`, true);
    }
  }

  noteFault(fault: FaultStep, micros: number): void {
    // The group's own node reports a crash.
    if (fault.type === "crash") return;
    const lane = "network" in fault ? fault.network : fault.node;
    if (fault.type === "power-off" || fault.type === "restart") this.#endWaking(lane, micros);
    const isRemedy = fault.type === "heal" || fault.type === "power-on";
    const where = "at" in fault && fault.at ? ` at ${fault.at}` : "";
    this.#mark(lane, micros, faultWords[fault.type] + where, !isRemedy);
  }

  #mark(lane: string, micros: number, text: string, isTrouble = false): void {
    this.#keep({ type: "mark", ...this.#place(lane, micros), text, isTrouble });
  }

  #beginWaking(node: string, micros: number): void {
    const place = this.#place(node, micros);
    this.#wakings.set(node, this.#keep<AwakeRecord>({ type: "awake", ...place, isOpen: true }));
  }

  #endWaking(node: string, micros: number): void {
    const waking = this.#wakings.get(node);
    if (waking?.isOpen) Object.assign(waking, { end: micros, isOpen: false });
  }

  #noteHeld({ node, micros, sleeper, head, heldMicros, outcome }: EventOf<"held">): void {
    const { call } = this.#exchanges.of(head.exchange);
    const place = { ...this.#place(node, micros - heldMicros), end: micros };
    this.#keep<HeldRecord>({ type: "held", ...place, sleeper, outcome, call });
    if (call) call.heldMicros = Math.max(call.heldMicros ?? 0, heldMicros);
  }

  /** Returns the burst that it has become a part of. */
  noteTransmission(sent: Transmission): BurstRecord {
    const exchange = this.#exchanges.of(sent.head.exchange);
    if (sent.head.kind === "reply") this.#noteServed(exchange, sent);
    const burst = this.#burstFor(exchange, sent, exchange.note(sent));
    const lost = sent.lost ? sent.frames : 0;
    burst.frames += sent.frames;
    burst.lost += lost;
    burst.bytes += sent.bytes;
    burst.end = Math.max(burst.end, sent.arrival ?? sent.micros);
    if (burst.call) countFrames(burst.call, { frames: sent.frames, lost, isRetry: burst.isRetry });
    return burst;
  }

  #burstFor(exchange: Exchange, sent: Transmission, isRetry: boolean): BurstRecord {
    const { from, to, network, micros } = sent;
    const { kind, round } = sent.head;
    const sender = exchange.party(from);
    const last = sender.burst?.round === round ? sender.burst.record : undefined;
    if (last?.kind === kind && last.isRetry === isRetry && micros <= last.end) return last;

    const { call } = exchange;
    const hop = { ...this.#place(network, micros), from, to };
    const counts = { frames: 0, lost: 0, bytes: 0 };
    const record = this.#keep<BurstRecord>({
      type: "burst",
      ...hop,
      kind,
      ...counts,
      isRetry,
      call,
    });
    sender.burst = { record, round };
    if (!call && exchange.unclaimed.length < UNCLAIMED_LIMIT) exchange.unclaimed.push(record);
    return record;
  }

  #claim(exchange: Exchange, call: CallRecord | undefined): void {
    if (!call) return;
    exchange.call = call;
    for (const burst of exchange.unclaimed.splice(0)) {
      burst.call = call;
      countFrames(call, burst);
    }
  }

  #noteServed(exchange: Exchange, { from, micros }: Transmission): void {
    const { call } = exchange;
    const { requestAt, furthest } = exchange.party(from);
    if (!call || requestAt === undefined || furthest.reply) return;
    if (this.#placeOf.get(call.server)?.node !== from) return;
    const start = Math.min(requestAt, micros);
    this.#keep({ type: "serving", ...this.#place(from, start), end: micros, call });
  }

  #begin({ node, micros }: NodeEvent, parties: Parties): CallRecord {
    const { trace, span, client, server, procedure, kind } = parties;
    const call = this.#keep<CallRecord>({
      type: "call",
      ...this.#place(node, micros),
      ...{ trace, span, parent: 0, client, server, procedure, kind },
      frames: { sent: 0, lost: 0, sentAgain: 0 },
    });
    this.#calls.set(span, call);
    this.#open.add(call);
    return call;
  }

  #notePayload(event: EventOf<"payload">): void {
    const { part, span, bytes, value } = event;
    // The arguments are the first news of an owner's call.
    const call =
      this.#calls.get(span) ??
      (part === "arguments" &&
        this.#begin(event, { ...event, trace: span, client: "owner", kind: "owner" }));
    if (!call) return;
    call[part] = value === undefined ? { bytes } : { bytes, text: textOf(part, value) };
    // A client that does not wait for its call reports no end to it. One that does corrects this.
    if (part === "result" && this.#open.delete(call)) {
      call.outcome = "ok";
      call.end = event.micros;
    }
  }

  #noteEnd(event: SpanEvent): void {
    const { trace, parent, client, kind, outcome, micros, durationMicros } = event;
    const call = this.#calls.get(event.span) ?? this.#begin(event, event);
    // Each report comes a little after what it tells of, so the earlier start is the truer.
    const start = Math.min(call.start, micros - durationMicros);
    const times = { start, end: start + durationMicros, durationMicros };
    Object.assign(call, { trace, parent, client, kind, outcome }, times);
    this.#open.delete(call);
  }

  /** A client that has died reports no end to its calls. */
  #abandon(micros: number, isOver: (call: CallRecord) => boolean): void {
    for (const call of this.#open) {
      if (!isOver(call)) continue;
      call.outcome = "crashed";
      call.end = micros;
      this.#open.delete(call);
    }
  }

  #place(lane: string, micros: number) {
    return { id: ++this.#lastId, lane, start: micros, end: micros };
  }

  #keep<T extends Recorded>(record: T): T {
    if (this.#records.push(record) <= recordLimit) return record;
    for (const gone of this.#records.splice(0, recordLimit / 4)) {
      if (gone.type !== "call") continue;
      this.#calls.delete(gone.span);
      this.#open.delete(gone);
    }
    return record;
  }
}

function textOf(part: "arguments" | "result", value: Value): string {
  return part === "arguments" ? briefMembers(value as Record<string, Value>) : brief(value);
}

function countFrames(call: CallRecord, burst: Pick<BurstRecord, "frames" | "lost" | "isRetry">) {
  call.frames.sent += burst.frames;
  call.frames.lost += burst.lost;
  if (burst.isRetry) call.frames.sentAgain += burst.frames;
}
