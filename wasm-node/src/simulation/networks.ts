import { type FaultStep, idOf, type Plan } from "@ambience/manifest-model";
import { equalBytes } from "@noble/ciphers/utils.js";
import type { FrameVerdict } from "../frame-head.ts";
import { Names } from "../names.ts";
import type { StandingFaults } from "../standing-faults.ts";
import { Medium } from "./medium.ts";
import { Random } from "./random.ts";
import type { Timeline } from "./timeline.ts";

/** A frame as it is handed to a network, on one hop. All are given by name. */
export interface SentFrame {
  micros: number;
  network: string;
  from: string;
  to: string;
  bytes: Uint8Array;
  /** The network did not take it or will lose it. One that is in the air at a cut is lost too. */
  lost: boolean;
  /** When it will get there, unless it is lost. */
  arrival?: number;
}

/** What a node made of a frame that was put on a network by hand. */
export interface Judgement {
  node: string;
  /** `lost`: the node was down or asleep, or a network dropped the frame after it was forwarded there. */
  verdict: FrameVerdict | "lost";
}

export type InjectedFrame = Pick<SentFrame, "network" | "from" | "to" | "bytes">;

/** By id. */
interface Hop {
  from: number;
  link: number;
  to: number;
}

type Judge = (judgement: Judgement) => void;

interface NetworksOptions {
  plan: Plan;
  seed: number;
  timeline: Timeline;
  /** Undefined if the node is down or asleep. */
  receive(hop: Hop, frame: Uint8Array): FrameVerdict | undefined;
  onFrame?: (frame: SentFrame) => void;
}

/** A simulation's networks: they carry each frame from its sender to its neighbour. */
export class Networks {
  readonly #options: NetworksOptions;
  readonly #names: Names;
  readonly #media = new Map<number, Medium>();
  /** Set while a node takes an injected frame, which it may pass on. */
  #followed: { frame: Uint8Array; onJudged: Judge } | undefined;

  constructor(options: NetworksOptions) {
    this.#options = options;
    this.#names = new Names(options.plan);
    this.follow(options.plan);
  }

  /** Adds the plan's new networks. Those that are there take its settings, and keep their faults. */
  follow(plan: Plan): void {
    this.#names.add(plan);
    for (const network of plan.networks) {
      const id = idOf(network.name);
      const medium =
        this.#media.get(id) ?? new Medium(network, new Random(this.#options.seed, ~id));
      medium.network = network;
      this.#media.set(id, medium);
    }
  }

  keepOnly(names: ReadonlySet<string>): void {
    for (const [id, { network }] of this.#media) {
      if (!names.has(network.name)) this.#media.delete(id);
    }
  }

  get faults(): Pick<StandingFaults, "cut" | "degraded"> {
    const faults: Networks["faults"] = { cut: [], degraded: [] };
    for (const [id, { impairments }] of this.#media) {
      for (const [node, impairment] of impairments) {
        const at = node === undefined ? undefined : this.#names.of(node);
        const part = { network: this.#names.of(id), at };
        if (impairment === "cut") faults.cut.push(part);
        else faults.degraded.push({ ...part, conditions: impairment });
      }
    }
    return faults;
  }

  change(fault: Extract<FaultStep, { network: string }>): void {
    const { impairments } = this.#media.get(idOf(fault.network)) ?? {};
    if (!impairments) throw new Error(`There is no network ${fault.network}.`);
    const node = fault.at === undefined ? undefined : idOf(fault.at);
    if (fault.type === "degrade") impairments.set(node, fault.conditions);
    else if (fault.type === "cut") impairments.set(node, "cut");
    else if (node === undefined) impairments.clear();
    else impairments.delete(node);
  }

  transmit(hop: Hop, frame: Uint8Array, micros: number): void {
    const { from, link, to } = hop;
    const medium = this.#media.get(link);
    const arrivals = medium?.arrivals(from, to, frame.length, micros) ?? [];
    this.#options.onFrame?.({
      micros,
      network: this.#names.of(link),
      from: this.#names.of(from),
      to: this.#names.of(to),
      bytes: frame.slice(),
      lost: arrivals.length === 0,
      arrival: arrivals[0],
    });
    const followed = this.#followed;
    const onJudged = followed && equalBytes(followed.frame, frame) ? followed.onJudged : undefined;
    // Not at once, as the forwarder's own verdict comes first.
    if (onJudged && arrivals.length === 0) {
      this.#options.timeline.at(micros, () => this.#judge(hop, "lost", onJudged));
    }
    for (const arrival of arrivals) {
      this.#options.timeline.at(arrival, () => {
        if (medium?.conditionsBetween(from, to)) this.#deliver(hop, frame, onJudged);
        else this.#judge(hop, "lost", onJudged);
      });
    }
  }

  inject({ network, from, to, bytes }: InjectedFrame, onJudged: Judge): void {
    this.#deliver({ from: idOf(from), link: idOf(network), to: idOf(to) }, bytes, onJudged);
  }

  #deliver(hop: Hop, frame: Uint8Array, onJudged?: Judge): void {
    this.#followed = onJudged && { frame, onJudged };
    const verdict = this.#options.receive(hop, frame) ?? "lost";
    this.#followed = undefined;
    this.#judge(hop, verdict, onJudged);
  }

  #judge({ to }: Hop, verdict: Judgement["verdict"], onJudged?: Judge): void {
    onJudged?.({ node: this.#names.of(to), verdict });
  }
}
