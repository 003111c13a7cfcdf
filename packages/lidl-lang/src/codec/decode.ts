// Accepts exactly the messages that kernel/wire accepts.

import { alignUp, layoutOf, pointeeOf, rootOf, slotOf, wordSize } from "../layout.ts";
import type { EnumType, Field, RecordType, ScalarName, Type, Value } from "../types.ts";
import { WireError } from "./errors.ts";
import { scalarIo, shortestF32 } from "./scalar-io.ts";

/** Decodes the struct of `fields`. Throws `WireError` unless `bytes` is a valid message. */
export function decodeMessage(fields: Field[], bytes: Uint8Array): Record<string, Value> {
  const root = rootOf(fields);
  const reader = new Reader(bytes);
  return reader.struct(root, reader.claimRoot(root));
}

export function decodeRoot(type: Type, bytes: Uint8Array): Value {
  const reader = new Reader(bytes);
  return reader.read(type, reader.claimRoot(type));
}

/** Bytes that are not UTF-8 become U+FFFD. A leading byte-order mark is part of the text. */
const utf8 = new TextDecoder("utf-8", { ignoreBOM: true });

class Reader {
  readonly #bytes: Uint8Array;
  readonly #view: DataView;
  /** Each object read is paid for from the message's length, so aliasing cannot multiply work. */
  #budget: number;

  constructor(bytes: Uint8Array) {
    this.#bytes = bytes;
    this.#view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
    this.#budget = bytes.length;
  }

  claimRoot(type: Type): number {
    const { size, align } = layoutOf(type);
    const { length } = this.#bytes;
    if (length < size) throw new WireError(`the message has ${length} bytes, but needs ${size}`);
    return this.#claim(length - size, size, align);
  }

  /** The value's own bytes have been claimed. */
  read(type: Type, at: number): Value {
    switch (type.kind) {
      case "scalar":
        return this.#scalar(type.name, at);
      case "enum":
        return this.#enum(type, at);
      case "ptr":
        return this.#slot(type, at);
      case "void":
        return null;
      case "optional":
        return this.#scalar("bool", at) ? this.#slot(type.value, at + layoutOf(type).align) : null;
      case "string": {
        const length = this.#view.getUint32(at, true);
        const start = this.#claim(at + wordSize, length, 1);
        return utf8.decode(this.#bytes.subarray(start, start + length));
      }
      case "array":
        return this.#elements(type.element, at, type.length);
      case "vector": {
        const count = this.#view.getUint32(at, true);
        const { size, align } = slotOf(type.element);
        const start = this.#claim(alignUp(at + wordSize, align), count * size, align);
        return this.#elements(type.element, start, count);
      }
      case "struct":
        return this.struct(type, at);
      case "union":
        return this.#union(type, at);
    }
  }

  struct(record: RecordType, at: number): Record<string, Value> {
    const { offsets } = layoutOf(record);
    return Object.fromEntries(
      record.fields.map(({ name, type }, index) => [
        name,
        this.#slot(type, at + (offsets[index] ?? 0)),
      ]),
    );
  }

  #union(record: RecordType, at: number): Value {
    const tag = this.#view.getInt8(at);
    const variant = record.fields[tag] ?? fail(at, `${record.name} has no variant ${tag}`);
    return { [variant.name]: this.#slot(variant.type, at + (layoutOf(record).offsets[tag] ?? 0)) };
  }

  #scalar(name: ScalarName, at: number): Value {
    const value = scalarIo[name].read(this.#view, at);
    if (name === "f32") return shortestF32(Number(value));
    if (name !== "bool") return value;
    return value > 1 ? fail(at, `${value} is not a bool`) : value === 1;
  }

  #enum({ name, base, members }: EnumType, at: number): string {
    const stored = scalarIo[base].read(this.#view, at);
    const member = members.find(({ value }) => value === String(stored));
    return member?.name ?? fail(at, `${name} has no member ${stored}`);
  }

  #elements(type: Type, at: number, length: number): Value[] {
    const { size } = slotOf(type);
    return Array.from({ length }, (_, index) => this.#slot(type, at + index * size));
  }

  #slot(type: Type, at: number): Value {
    const pointee = pointeeOf(type);
    if (pointee === undefined) return this.read(type, at);
    const distance = this.#view.getUint32(at, true);
    const { size, align } = layoutOf(pointee);
    if (distance < size || distance > at) fail(at, "a pointer has no target before it");
    return this.read(pointee, this.#claim(at - distance, size, align));
  }

  #claim(at: number, size: number, align: number): number {
    if (at % align !== 0) fail(at, "an object is misaligned");
    if (at + size > this.#bytes.length) fail(at, "an object runs past the end");
    if (size > this.#budget) fail(at, "objects overlap");
    this.#budget -= size;
    return at;
  }
}

function fail(at: number, problem: string): never {
  throw new WireError(`at byte ${at}: ${problem}`);
}
