import { createHash } from "node:crypto";
import { setImmediate } from "node:timers/promises";
import { type CallError, callErrors } from "@ambience/manifest-model";
import { type NodeEvent, type SentFrame, Simulation } from "@ambience/wasm-node";
import { type Member, members } from "./deployment.ts";
import type { Batch, Client } from "./schedule.ts";
import type { Built } from "./workbench.ts";

/** A client's record of a slot, which it keeps for reuse, with the allocator's overhead. */
const SLOT_BYTES = 32;
/** A server's channel to a client, likewise. It keeps one that is proven and one that is not. */
const CHANNELS_BYTES = 2 * 200;
/** What a sleeper keeps of a holder, or a holder of a sleeper, likewise. */
const CONTACT_BYTES = 96;
const REQUEST_FRAME = 1;
const WELCOME_FRAME = 9;
const CHECK_IN_FRAME = 13;

/** `unknown`: the client did not live to tell. */
export type Verdict = "right" | "wrong" | "unknown" | CallError;

/** One running cluster, and all that is seen of it from outside. */
export class Trial {
  /** By id, once the call has ended. */
  readonly verdicts = new Map<number, Verdict>();
  /** By id: how often a server began the procedure. */
  readonly runs = new Map<number, number>();
  /** The ids whose arguments a server found changed. */
  readonly garbled: number[] = [];
  readonly crashes: Extract<NodeEvent, { type: "crashed" }>[] = [];
  simulation!: Simulation;
  /** How many calls have been asked for, which is also the next id. */
  calls = 0;
  readonly #trace = createHash("sha256");
  /** By node: the routes and slots that it has called on since it booted. */
  readonly #slots = new Map<string, Set<string>>();
  /** By node: the clients that it has welcomed since it booted. */
  readonly #clients = new Map<string, Set<number>>();
  /** By node: the last hops on which it has checked in or been checked in with. */
  readonly #contacts = new Map<string, Set<number>>();
  readonly #log: ((line: string) => void) | undefined;

  static async start(built: Built, seed: number, log?: (line: string) => void): Promise<Trial> {
    const trial = new Trial(log);
    const ids = new Map(built.plan.nodes.map(({ name, id }) => [name, id]));
    trial.simulation = await Simulation.start({
      ...built,
      seed,
      onEvent: (event) => trial.#noteEvent(event),
      onFrame: (frame) => trial.#noteFrame(frame, ids.get(frame.from)),
    });
    return trial;
  }

  private constructor(log: ((line: string) => void) | undefined) {
    this.#log = log;
  }

  /** Leaves time alone. The list that it returns is filled when the calls have ended. */
  send(client: Client, batch: Batch): Verdict[] {
    const first_id = this.calls;
    this.calls += batch.count;
    const verdicts: Verdict[] = [];
    const request = {
      instance: client,
      procedure: "send",
      with: { calls: { ...batch, first_id } },
    };
    const withinMicros = 1000 * batch.within_ms + 2e6;
    void this.simulation.begin({ ...request, withinMicros }).then((outcome) => {
      const codes = outcome.ok ? (outcome.value as ArrayLike<number>) : [];
      for (let index = 0; index < batch.count; index++) {
        const verdict = verdictOf(codes[index]);
        verdicts.push(verdict);
        this.verdicts.set(first_id + index, verdict);
      }
      this.#log?.(`calls from ${first_id}: ${outcome.ok ? verdicts : `send: ${outcome.error}`}`);
    });
    return verdicts;
  }

  /** Leaves time alone. */
  crash(instance: Member, how: string): void {
    void this.simulation.begin({ instance, procedure: "crash", with: { how } });
  }

  /** Runs time, and lets the calls that ended meanwhile be noted. */
  async wait(micros: number): Promise<void> {
    await this.simulation.wait(micros);
    await setImmediate();
  }

  /** Runs time in steps, until the list that `send` gave is filled. */
  async finish(verdicts: Verdict[]): Promise<Verdict[]> {
    while (verdicts.length === 0) await this.wait(20_000);
    return verdicts;
  }

  /** The bytes in use in each group and each kernel, by name. */
  async heaps(): Promise<Map<string, number>> {
    // A group frees what it has lent to the kernel in its next turn.
    for (const instance of members) {
      await this.simulation.call({ instance, procedure: "ping", with: {} });
    }
    return new Map(
      (await this.simulation.metrics()).flatMap(({ node, kernelHeap, groups }) => [
        [node, kernelHeap.bytes] as const,
        ...groups.map(({ group, heap }) => [group, heap.bytes] as const),
      ]),
    );
  }

  /** What a kernel may keep for good, of calls that have ended. Nothing for a group. */
  allowanceOf(name: string): number {
    const [slots, clients] = [this.#slots.get(name), this.#clients.get(name)];
    const contacts = this.#contacts.get(name)?.size ?? 0;
    return (
      CONTACT_BYTES * contacts +
      SLOT_BYTES * (slots?.size ?? 0) +
      CHANNELS_BYTES * (clients?.size ?? 0)
    );
  }

  /** A hash of every frame and event so far, with its time. */
  get trace(): string {
    return this.#trace.copy().digest("hex");
  }

  #noteEvent(event: NodeEvent): void {
    const text = JSON.stringify(event);
    this.#trace.update(text);
    this.#log?.(text);
    if (event.type === "booted") {
      this.#slots.set(event.node, new Set());
      this.#clients.set(event.node, new Set());
    }
    if (event.type === "crashed") this.crashes.push(event);
    if (event.type !== "log") return;
    const [word, digits] = event.text.split(" ");
    const id = Number(digits);
    if (word === "ran") this.runs.set(id, (this.runs.get(id) ?? 0) + 1);
    if (word === "garbled") this.garbled.push(id);
  }

  /** docs/internals/protocols.md has the offsets. */
  #noteFrame({ micros, network, from, to, bytes, lost }: SentFrame, senderId?: number): void {
    const text = `${micros} ${from} ${network} ${to}${lost ? " lost" : ""}`;
    this.#trace.update(text).update(bytes);
    this.#log?.(`${text} ${Buffer.from(bytes.subarray(0, 40)).toString("hex")}`);
    const head = new DataView(bytes.buffer, bytes.byteOffset);
    if (head.getUint8(1) === WELCOME_FRAME) this.#clients.get(from)?.add(head.getUint32(12, true));
    for (const end of head.getUint8(1) === CHECK_IN_FRAME ? [from, to] : []) {
      this.#contacts.set(end, (this.#contacts.get(end) ?? new Set()).add(head.getUint32(8, true)));
    }
    if (head.getUint8(1) !== REQUEST_FRAME || head.getUint32(12, true) !== senderId) return;
    // Slots are numbered from 0, and a full link may have dropped every frame of the lower ones.
    for (let slot = head.getUint16(6, true); slot >= 0; slot--) {
      const [slots, name] = [this.#slots.get(from), `${head.getUint32(8, true)} ${slot}`];
      if (!slots || slots.has(name)) break;
      slots.add(name);
    }
  }
}

function verdictOf(code: number | undefined): Verdict {
  if (code === undefined) return "unknown";
  return code === 0 ? "right" : (callErrors[code - 1] ?? "wrong");
}
