import { alignUp, layoutOf, pointeeOf, rootOf, slotOf } from "../layout.ts";
import type { Field, RecordType, ScalarName, Type } from "../types.ts";
import {
  acceptEnum,
  acceptList,
  acceptNothing,
  acceptRecord,
  acceptScalar,
  acceptString,
} from "./accept.ts";
import type { ValuePath } from "./errors.ts";
import { type ScalarValue, scalarIo } from "./scalar-io.ts";

/** Encodes the struct of `fields`. Throws `ValueError` unless `values` fits them exactly. */
export function encodeMessage(fields: Field[], values: Record<string, unknown>): Uint8Array {
  return encodeRoot(rootOf(fields), values);
}

export function encodeRoot(type: Type, value: unknown): Uint8Array {
  const writer = new Writer();
  writer.append(type, value);
  return writer.finish();
}

/** Writes a value whose children are already in the message, once its own place is known. */
type Fill = (at: number) => void;

/** Appends children first and parents after. Bytes that it skips stay zero. */
class Writer {
  #bytes = new Uint8Array(64);
  #view = new DataView(this.#bytes.buffer);
  #end = 0;
  readonly #path: ValuePath = [];

  finish(): Uint8Array {
    return this.#bytes.slice(0, this.#end);
  }

  /** Gives the offset of the value. */
  append(type: Type, value: unknown): number {
    const fill = this.#prepare(type, value);
    const { size, align } = layoutOf(type);
    const at = this.#reserve(size, align);
    fill(at);
    return at;
  }

  #prepare(type: Type, value: unknown): Fill {
    switch (type.kind) {
      case "scalar":
        return this.#scalar(type.name, acceptScalar(type.name, value, this.#path));
      case "enum":
        return this.#scalar(type.base, acceptEnum(type, value, this.#path));
      case "ptr":
        return this.#slot(type, value);
      case "void":
        acceptNothing(value, this.#path);
        return () => {};
      case "optional": {
        if (value === null) return () => {};
        const fill = this.#slot(type.value, value);
        return (at) => {
          this.#view.setUint8(at, 1);
          fill(at + layoutOf(type).align);
        };
      }
      case "string": {
        const text = acceptString(value, this.#path);
        return this.#counted(text.length, 1, 1, (at) => this.#bytes.set(text, at));
      }
      case "array":
        return this.#elements(type.element, acceptList(type, value, this.#path));
      case "vector": {
        const list = acceptList(type, value, this.#path);
        const { size, align } = slotOf(type.element);
        return this.#counted(list.length, size, align, this.#elements(type.element, list));
      }
      default:
        return this.#record(type, value);
    }
  }

  #slot(type: Type, value: unknown): Fill {
    const pointee = pointeeOf(type);
    if (pointee === undefined) return this.#prepare(type, value);
    const target = this.append(pointee, value);
    return (at) => scalarIo.u32.write(this.#view, at, at - target);
  }

  #member(step: string | number, type: Type, value: unknown): Fill {
    this.#path.push(step);
    const fill = this.#slot(type, value);
    this.#path.pop();
    return fill;
  }

  #scalar(name: ScalarName, value: ScalarValue): Fill {
    return (at) => scalarIo[name].write(this.#view, at, value);
  }

  /** The count has just been reserved, so the contents land right after it. */
  #counted(count: number, size: number, align: number, contents: Fill): Fill {
    return (at) => {
      this.#view.setUint32(at, count, true);
      contents(this.#reserve(count * size, align));
    };
  }

  #elements(type: Type, list: ArrayLike<unknown>): Fill {
    const { size } = slotOf(type);
    const fills = Array.from(list, (element, index) => this.#member(index, type, element));
    return (at) => {
      for (const [index, fill] of fills.entries()) fill(at + index * size);
    };
  }

  #record(record: RecordType, value: unknown): Fill {
    const { offsets } = layoutOf(record);
    const members = acceptRecord(record, value, this.#path).map((member) => ({
      index: member.index,
      fill: this.#member(member.name, member.type, member.value),
    }));
    return (at) => {
      for (const { index, fill } of members) {
        if (record.kind === "union") this.#view.setInt8(at, index);
        fill(at + (offsets[index] ?? 0));
      }
    };
  }

  #reserve(size: number, align: number): number {
    const at = alignUp(this.#end, align);
    this.#end = at + size;
    if (this.#end > this.#bytes.length) {
      const grown = new Uint8Array(2 * this.#end);
      grown.set(this.#bytes);
      this.#bytes = grown;
      this.#view = new DataView(grown.buffer);
    }
    return at;
  }
}
