import { idOf } from "@ambience/manifest-model";
import type { WasmImage } from "../host/image.ts";
import type { MemoryPool } from "../host/memory-pool.ts";
import { simulatedAnswer } from "./imports.ts";
import type { Networks } from "./networks.ts";
import { Random } from "./random.ts";
import { SimulatedNode } from "./simulated-node.ts";
import type { SimulatedOwner } from "./simulated-owner.ts";
import type { Timeline } from "./timeline.ts";
import type { Twins } from "./twins/twins.ts";

interface Setting {
  seed: number;
  timeline: Timeline;
  memories: MemoryPool;
  twins: Twins;
  networks: Networks;
  owner: SimulatedOwner;
}

/** The nodes that a simulation has now, each joined to its networks, devices and owner. */
export class SimulatedNodes {
  readonly #setting: Setting;
  readonly #byId = new Map<number, SimulatedNode>();
  /** They outlast a node's removal, or it would repeat its keys when it came back. */
  readonly #randoms = new Map<number, Random>();

  constructor(setting: Setting) {
    this.#setting = setting;
  }

  withId(id: number): SimulatedNode | undefined {
    return this.#byId.get(id);
  }

  find(name: string): SimulatedNode | undefined {
    return this.withId(idOf(name));
  }

  named(name: string): SimulatedNode {
    const node = this.find(name);
    if (!node) throw new Error(`There is no node ${name}.`);
    return node;
  }

  add(name: string, image: WasmImage): void {
    const { seed, timeline, memories, twins, networks, owner } = this.#setting;
    const id = idOf(name);
    const random = this.#randoms.get(id) ?? new Random(seed, id);
    this.#randoms.set(id, random);
    const node = new SimulatedNode(image, {
      id,
      timeline,
      networks,
      random,
      memories,
      hardware: twins.hardwareOf(name),
      sendOwner: (packet, micros) =>
        timeline.at(micros, () => this.#byId.has(id) && owner.hear(name, packet)),
      serveImport: (call) => simulatedAnswer(owner.view.planOf(name), call),
    });
    this.#byId.set(id, node);
  }

  remove(name: string): void {
    this.find(name)?.stop();
    this.#byId.delete(idOf(name));
    this.#setting.twins.remove(name);
  }

  stop(): void {
    for (const node of this.#byId.values()) node.stop();
  }
}
