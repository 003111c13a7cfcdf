/** Up to this size, a loop copies sooner than a view of the range can be made. */
const SHORT_COPY_BYTES = 256;

/**
 * A program's memory as bytes, whether it is in a wasm memory or swapped out. Wasm passes its
 * unsigned addresses and sizes as signed ones.
 */
export class Memory {
  #memory: WebAssembly.Memory | undefined;
  #bytes: Uint8Array = new Uint8Array();
  #words: Int32Array = new Int32Array();

  get bytes(): Uint8Array {
    this.#followGrowth();
    return this.#bytes;
  }

  moveTo(place: WebAssembly.Memory | ArrayBuffer): void {
    const isWasm = place instanceof WebAssembly.Memory;
    const buffer = isWasm ? place.buffer : place;
    this.#memory = isWasm ? place : undefined;
    this.#bytes = new Uint8Array(buffer);
    this.#words = new Int32Array(buffer);
  }

  /** Undefined if the range is not all inside. */
  range(address: number, size: number): Uint8Array | undefined {
    if (!this.#has(address, size)) return undefined;
    const start = address >>> 0;
    return this.#bytes.subarray(start, start + (size >>> 0));
  }

  /** False, and nothing is copied, unless both ranges are all inside. */
  copyTo(target: Memory, from: number, to: number, size: number): boolean {
    if (!this.#has(from, size) || !target.#has(to, size)) return false;
    if (size >>> 0 > SHORT_COPY_BYTES || ((from | to) & 3) !== 0) {
      target.#bytes.set(this.range(from, size) ?? [], to >>> 0);
      return true;
    }
    const source = this.#words;
    const destination = target.#words;
    for (let word = 0; word < size >>> 2; word++) {
      destination[(to >>> 2) + word] = source[(from >>> 2) + word] ?? 0;
    }
    for (let at = size & ~3; at < size; at++) {
      target.#bytes[(to >>> 0) + at] = this.#bytes[(from >>> 0) + at] ?? 0;
    }
    return true;
  }

  #has(address: number, size: number): boolean {
    this.#followGrowth();
    return (address >>> 0) + (size >>> 0) <= 4 * this.#words.length;
  }

  /** Growing detaches the views. */
  #followGrowth(): void {
    if (this.#words.length === 0 && this.#memory) this.moveTo(this.#memory);
  }
}
