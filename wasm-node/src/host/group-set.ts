import { equalBytes } from "@noble/ciphers/utils.js";
import { type GroupHost, GroupInstance, type GroupLimits } from "./group-instance.ts";
import type { WasmImage } from "./image.ts";
import type { MemoryPool } from "./memory-pool.ts";

/** The groups of one life of a node, by their index in its table. */
export class GroupSet {
  /** The image that the kernel is being given, until it has switched to it. */
  next: WasmImage | undefined;
  readonly #host: GroupHost;
  readonly #pool: MemoryPool;
  #image: WasmImage;
  #instances: (GroupInstance | undefined)[] = [];

  constructor(image: WasmImage, host: GroupHost, pool: MemoryPool) {
    this.#image = image;
    this.#host = host;
    this.#pool = pool;
  }

  at(index: number): GroupInstance | undefined {
    return this.#instances[index];
  }

  start(index: number, limits: GroupLimits): GroupInstance {
    const module = this.#image.groups[index];
    if (!module) throw new Error(`The image lacks group ${index} of its table.`);
    this.#instances[index]?.end();
    const instance = new GroupInstance(module, limits, this.#host, this.#pool);
    this.#instances[index] = instance;
    return instance;
  }

  hasSameCode(runningIndex: number, nextIndex: number): boolean {
    const [running, next] = [
      this.#image.groupBytes[runningIndex],
      this.next?.groupBytes[nextIndex],
    ];
    return running !== undefined && next !== undefined && equalBytes(running, next);
  }

  /** For each of the next image's groups: its index so far, or one that none has. */
  switchOver(keptFrom: number[]): void {
    const kept = keptFrom.map((index) => this.#instances[index]);
    for (const instance of this.#instances) if (!kept.includes(instance)) instance?.end();
    this.#instances = kept;
    this.#image = this.next ?? this.#image;
    this.next = undefined;
  }

  end(): void {
    for (const instance of this.#instances) instance?.end();
  }
}
