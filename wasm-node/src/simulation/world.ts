import { Keyring } from "@ambience/caplets";
import type { NodeEvent } from "../cluster.ts";
import type { WasmImage } from "../host/image.ts";
import { MemoryPool } from "../host/memory-pool.ts";
import { simulatedSeconds } from "./calendar.ts";
import { Faults } from "./faults.ts";
import { nodeIn } from "./keyed-images.ts";
import { Networks } from "./networks.ts";
import { DEFAULT_SEED, type SimulationOptions } from "./options.ts";
import { Replacements, type Site } from "./replacements.ts";
import { SimulatedNodes } from "./simulated-nodes.ts";
import { SimulatedOwner } from "./simulated-owner.ts";
import { Timeline } from "./timeline.ts";
import { Twins } from "./twins/twins.ts";

/** The parts of a simulation, joined to each other, with every node about to boot. */
export class World {
  readonly timeline = new Timeline();
  readonly keyring: Keyring;
  readonly twins: Twins;
  readonly owner: SimulatedOwner;
  readonly networks: Networks;
  readonly nodes: SimulatedNodes;
  readonly replacements: Replacements;
  readonly faults: Faults;
  readonly #options: SimulationOptions;

  constructor(options: SimulationOptions, images: ReadonlyMap<string, WasmImage>) {
    const { plan, seed = DEFAULT_SEED, memories = new MemoryPool(), onOutput } = options;
    const { timeline } = this;
    this.#options = options;
    this.keyring = Keyring.fromSeed(seed);
    this.twins = new Twins(plan, {
      seed,
      now: () => timeline.now,
      onOutput:
        onOutput && ((device, output) => onOutput({ micros: timeline.now, device, output })),
    });
    this.owner = new SimulatedOwner({
      plan,
      keyring: this.keyring,
      timeline,
      nodeNamed: (name) => this.nodes.find(name),
      images: options.images,
      trace: options.onEvent !== undefined,
      onEvent: (event) => this.#hear(event),
      payloadLimit: () => options.payloadLimit ?? 0,
      unixSeconds: () => this.toldSeconds,
    });
    this.networks = new Networks({
      plan,
      seed,
      timeline,
      receive: ({ from, link, to }, frame) =>
        this.nodes.withId(to)?.receiveFrame(link, from, frame),
      onFrame: options.onFrame,
    });
    const { twins, networks, owner } = this;
    this.nodes = new SimulatedNodes({ seed, memories, timeline, twins, networks, owner });
    this.replacements = new Replacements(this.#site(), plan, options.images);
    this.faults = new Faults(this);
    for (const [name, image] of images) this.nodes.add(name, image);
  }

  /** The date that nodes are told, or 0 for none. */
  get toldSeconds(): number {
    return this.#options.tellsTime === false ? 0 : simulatedSeconds(this.timeline.now);
  }

  #hear(event: NodeEvent): void {
    if (event.type === "crashed") this.faults.noteCrash(event.group);
    this.#options.onEvent?.({ ...event, micros: this.timeline.now });
    if (event.type === "booted") this.replacements.noteBootOver(event.node);
  }

  #site(): Site {
    const { timeline, owner, nodes, networks, twins } = this;
    return {
      timeline,
      owner,
      nodeNamed: (name) => nodes.find(name),
      equip: (name, plan) => {
        networks.follow(plan);
        twins.equip(plan, nodeIn(plan, name));
      },
      add: (name, image) => nodes.add(name, image),
      remove: (name) => nodes.remove(name),
      tidy: () => networks.keepOnly(owner.view.networks),
    };
  }
}
