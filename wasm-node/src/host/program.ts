import type { Memory } from "./memory.ts";
import { type MemoryPool, PAGE_BYTES, type Tenant } from "./memory-pool.ts";
import type { SwappableModule } from "./swappable.ts";

/** One life of a kernel or a group. It has an instance only while it has one of the pool's memories. */
export class Program<Exports> implements Tenant {
  /** It can be read and written while the program is swapped out. */
  readonly memory: Memory;
  isRunning = false;
  usedAt = 0;
  readonly #code: SwappableModule;
  readonly #imports: WebAssembly.Imports;
  readonly #pool: MemoryPool;
  #exports: WebAssembly.Exports | undefined;
  #saved: { bytes: Uint8Array<ArrayBuffer>; globals: unknown[] } | undefined;

  constructor(
    code: SwappableModule,
    memory: Memory,
    imports: WebAssembly.Imports,
    pool: MemoryPool,
  ) {
    this.memory = memory;
    this.#code = code;
    this.#imports = imports;
    this.#pool = pool;
  }

  get pages(): number {
    return this.memory.bytes.length / PAGE_BYTES || this.#code.pages;
  }

  /** It keeps its memory until `leave`. */
  enter(): Exports {
    this.#exports ??= this.#swapIn();
    this.usedAt = this.#pool.tick();
    this.isRunning = true;
    return this.#exports as Exports;
  }

  leave(): void {
    this.isRunning = false;
  }

  evict(): void {
    const live = this.memory.bytes;
    const spare = this.#saved?.bytes;
    const bytes = spare?.length === live.length ? spare : new Uint8Array(live.length);
    bytes.set(live);
    this.#saved = { bytes, globals: this.#globalsOf(this.#exports).map(({ value }) => value) };
    this.memory.moveTo(bytes.buffer);
    this.#exports = undefined;
  }

  /** It must not be running, nor run again. */
  end(): void {
    this.#pool.takeBack(this);
    this.memory.moveTo(new ArrayBuffer(0));
    this.#exports = this.#saved = undefined;
  }

  #swapIn(): WebAssembly.Exports {
    const saved = this.#saved;
    const memory = this.#pool.lend(this, saved?.bytes);
    this.memory.moveTo(memory);
    const imports = { ...this.#imports, host: { memory } };
    // As a plain object, whose shape the engine knows from every other instance's.
    const exports = { ...new WebAssembly.Instance(this.#code.module, imports).exports };
    if (saved) {
      for (const [index, each] of this.#globalsOf(exports).entries()) {
        each.value = saved.globals[index];
      }
    } else {
      for (const { address, bytes } of this.#code.data) this.memory.bytes.set(bytes, address);
    }
    return exports;
  }

  #globalsOf(exports: WebAssembly.Exports | undefined) {
    return this.#code.globals.map((name) => exports?.[name] as { value: unknown });
  }
}
