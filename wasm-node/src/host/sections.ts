// The framing of a wasm module: numbers in LEB128, and sections that start with an id and a size.

const MODULE_HEADER_BYTES = 8;

export class Cursor {
  offset: number;
  readonly #bytes: Uint8Array;

  constructor(bytes: Uint8Array, offset = 0) {
    this.#bytes = bytes;
    this.offset = offset;
  }

  get rest(): Uint8Array {
    return this.#bytes.subarray(this.offset);
  }

  number(): number {
    let value = 0;
    for (let scale = 1; ; scale *= 128) {
      const byte = this.#bytes[this.offset++] ?? 0;
      value += (byte % 128) * scale;
      if (byte < 128) return value;
    }
  }

  /** Bytes that their count comes before. */
  sized(): Uint8Array {
    const length = this.number();
    this.offset += length;
    return this.#bytes.subarray(this.offset - length, this.offset);
  }
}

export function* sectionsOf(module: Uint8Array) {
  const cursor = new Cursor(module, MODULE_HEADER_BYTES);
  while (cursor.offset < module.length) {
    const start = cursor.offset;
    yield { start, id: cursor.number(), content: cursor.sized(), end: cursor.offset };
  }
}

export function encodeNumber(value: number): number[] {
  return value < 128 ? [value] : [(value % 128) + 128, ...encodeNumber(Math.floor(value / 128))];
}

export function encodeSized(bytes: Iterable<number>): number[] {
  const all = [...bytes];
  return [...encodeNumber(all.length), ...all];
}
