export const PAGE_BYTES = 65_536;

/** Whatever holds one of the pool's memories. */
export interface Tenant {
  readonly isRunning: boolean;
  readonly pages: number;
  /** When it last ran, by the pool's `tick`. */
  readonly usedAt: number;
  /** Saves what is in the memory, and lets go of it. */
  evict(): void;
}

const pagesOf = (memory: WebAssembly.Memory) => memory.buffer.byteLength / PAGE_BYTES;

/**
 * Shares a few wasm memories among any number of programs. Each takes 8 GiB of address space, so
 * Chromium has only about 125 for a process. A program can tell how large its memory is, by growing
 * it or by straying out of it, so it always gets one of exactly the size that it had.
 */
export class MemoryPool {
  /** Two of these fit in one browser process, beside memories that await the collector. */
  static readonly browserCapacity = 48;
  readonly counts = { made: 0, evictions: 0 };
  #capacity: number;
  readonly #free: WebAssembly.Memory[] = [];
  readonly #lent = new Map<Tenant, WebAssembly.Memory>();
  #clock = 0;

  /** It takes two to run a node: one for the kernel, and one for the group whose turn it is. */
  constructor(capacity = 4096) {
    this.#capacity = capacity;
  }

  /** The memory holds `bytes`, or else zeros. */
  lend(tenant: Tenant, bytes?: Uint8Array): WebAssembly.Memory {
    const { made } = this.counts;
    const memory = this.#find(tenant.pages);
    if (bytes) new Uint8Array(memory.buffer).set(bytes);
    // A new one's pages cost nothing until they are touched.
    else if (this.counts.made === made) new Uint8Array(memory.buffer).fill(0);
    this.#lent.set(tenant, memory);
    return memory;
  }

  tick(): number {
    return this.#clock++;
  }

  takeBack(tenant: Tenant): void {
    const memory = this.#lent.get(tenant);
    this.#lent.delete(tenant);
    if (memory) this.#free.push(memory);
  }

  #find(pages: number): WebAssembly.Memory {
    if (this.#free.length === 0 && this.#lent.size >= this.#capacity) this.#evictFor(pages);
    const best = least(this.#free, (memory) => misfit(pagesOf(memory), pages));
    if (best) this.#free.splice(this.#free.indexOf(best), 1);
    if (best && pagesOf(best) <= pages) {
      if (pagesOf(best) < pages) best.grow(pages - pagesOf(best));
      return best;
    }
    // A memory cannot shrink, so one that is too large is left to the collector.
    return this.#make(pages);
  }

  #make(pages: number): WebAssembly.Memory {
    try {
      const memory = new WebAssembly.Memory({ initial: pages });
      this.counts.made++;
      return memory;
    } catch (error) {
      // Other tabs in this process have the rest, so it makes do with fewer.
      if (!(error instanceof RangeError) || this.#free.length + this.#lent.size < 2) throw error;
      this.#capacity = this.#free.length + this.#lent.size;
      return this.#find(pages);
    }
  }

  /** Of the idle tenants whose memories fit best, the one that has been idle for longest. */
  #evictFor(pages: number): void {
    const tenant = least(this.#lent.keys(), (each) =>
      each.isRunning ? Infinity : misfit(each.pages, pages) * this.#clock + each.usedAt,
    );
    if (!tenant) throw new Error("Every wasm memory is in use.");
    tenant.evict();
    this.takeBack(tenant);
    this.counts.evictions++;
  }
}

/** Growing a memory is cheap, and replacing one is not. */
function misfit(has: number, wanted: number): number {
  return has === wanted ? 0 : has < wanted ? 1 : 2;
}

/** Nothing if every cost is infinite. */
function least<T>(items: Iterable<T>, costOf: (item: T) => number): T | undefined {
  let best: T | undefined;
  let bestCost = Infinity;
  for (const item of items) {
    const cost = costOf(item);
    if (cost < bestCost) [best, bestCost] = [item, cost];
  }
  return best;
}
