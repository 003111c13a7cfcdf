/** A module's memory as bytes. Growing detaches a view, so this makes a new one when needed. */
export class Memory {
  readonly #memory: WebAssembly.Memory;
  #bytes: Uint8Array;

  constructor(memory: WebAssembly.Memory) {
    this.#memory = memory;
    this.#bytes = new Uint8Array(memory.buffer);
  }

  /** Undefined if the range is not all inside. Wasm passes its unsigned numbers as signed ones. */
  range(address: number, length: number): Uint8Array | undefined {
    if (this.#bytes.length === 0) this.#bytes = new Uint8Array(this.#memory.buffer);
    const start = address >>> 0;
    const end = start + (length >>> 0);
    return end <= this.#bytes.length ? this.#bytes.subarray(start, end) : undefined;
  }
}
