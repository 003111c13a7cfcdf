// Makes a linked group burn fuel for each instruction, whoever wrote it: a service, the
// runtime or the C library. kernel/ports/wasm/group.cpp is the other half.

import { LRUCache } from "lru-cache";
import { sha256 } from "../cache.ts";
import {
  type Body,
  bodiesOf,
  exportsOf,
  importsOf,
  op,
  readInstruction,
  sectionId,
  sectionOf,
  withCode,
} from "./wasm-code.ts";
import { leb128, WasmReader } from "./wasm-sections.ts";

/** The counter is a global, where no wild pointer reaches. The link must export it. */
export const FUEL_GLOBAL = "ae_fuel";

/** What a function call or a round of a loop burns on top of its instructions. */
const CHECK_COST = 10;
/** A shorter stretch of code is not worth the bytes that would count it. */
const LEAST_COST = 4;
const GROW_COST = 30_000;
/** More than any turn has. */
const ALL_FUEL = 2 ** 52;
const NO_RESULT = 0x40;

const endsStretch = new Set([op.loop, op.if, op.else, op.end, op.br, op.brIf, op.brTable]);

/** Of the integer divisions and remainders, and the floating-point divisions and square roots. */
const slowOpcodes = new Set([
  0x6d, 0x6e, 0x6f, 0x70, 0x7f, 0x80, 0x81, 0x82, 0x91, 0x95, 0x9f, 0xa3,
]);

/** Roughly in cycles of a desktop processor. */
function costOf(opcode: number): number {
  if (opcode === op.block || opcode === op.end) return 0;
  if (opcode === op.memoryGrow) return GROW_COST;
  if (slowOpcodes.has(opcode)) return 30;
  const isMemoryAccess = opcode >= 0x28 && opcode <= 0x3e;
  const isFloatArithmetic = opcode >= 0x8b && opcode <= 0xa6;
  return isMemoryAccess || isFloatArithmetic ? 4 : 1;
}

type Insertion = { at: number; bytes: number[] };

export interface Fuelled {
  module: Uint8Array;
  /** Where an instruction has gone. Both offsets count from the start of the code section. */
  moved(offset: number): number;
}

type FuelledCode = Pick<Fuelled, "moved"> & { code: Uint8Array };

/** So that a build spends no time on groups that an edit left alone, or that differ only in data. */
const recent = new LRUCache<string, FuelledCode>({
  maxSize: 16 * 1024 * 1024,
  sizeCalculation: ({ code }) => code.length,
});

export function addFuel(module: Uint8Array): Fuelled {
  const code = sectionOf(module, sectionId.code);
  const key = sha256(module.subarray(0, code.byteOffset - module.byteOffset + code.length));
  const fuelled = recent.get(key) ?? rewrite(module, code);
  recent.set(key, fuelled);
  return { module: withCode(module, fuelled.code), moved: fuelled.moved };
}

function rewrite(module: Uint8Array, code: Uint8Array): FuelledCode {
  const meter = new Meter(module, code);
  const bodies = bodiesOf(code);
  const out = [...leb128(bodies.length)];
  const places = new Uint32Array(code.length + 1);
  let copied = 0;
  const copyTo = (end: number) => {
    for (; copied < end; copied++) places[copied] = out.push(code[copied] ?? 0) - 1;
  };
  for (const [index, body] of bodies.entries()) {
    const insertions = meter.insertionsFor(body, index);
    const size = insertions.reduce((sum, { bytes }) => sum + bytes.length, body.end - body.start);
    places.fill(out.length, copied, body.start);
    out.push(...leb128(size));
    copied = body.start;
    for (const { at, bytes } of insertions) {
      copyTo(at);
      out.push(...bytes);
    }
    copyTo(body.end);
  }
  return {
    code: Uint8Array.from(out),
    moved: (offset) => (offset < code.length ? (places[offset] ?? 0) : out.length),
  };
}

class Meter {
  readonly #code: Uint8Array;
  readonly #getFuel: number[];
  readonly #setFuel: number[];
  readonly #check: number[];
  readonly #burnForBytes: number[];
  /** The bodies that begin with no fuel. */
  readonly #unchecked: number[];

  constructor(module: Uint8Array, code: Uint8Array) {
    const exported = exportsOf(module);
    const indexOf = (name: string) => {
      const index = exported.get(name);
      if (index === undefined) throw new Error(`A group's module does not export ${name}.`);
      return index;
    };
    const call = (name: string) => [op.call, ...leb128(indexOf(name))];
    this.#code = code;
    this.#getFuel = [op.globalGet, ...leb128(indexOf(FUEL_GLOBAL))];
    this.#setFuel = [op.globalSet, ...leb128(indexOf(FUEL_GLOBAL))];
    const isEmpty = [...this.#getFuel, op.i64Const, 0, op.i64LessThan];
    this.#check = [...isEmpty, op.if, NO_RESULT, ...call("out_of_fuel"), op.end];
    this.#burnForBytes = call("burn_for_bytes");
    const imported = importsOf(module).length;
    this.#unchecked = ["start", "turn", "out_of_fuel"].map((name) => indexOf(name) - imported);
  }

  /** Each stretch without branches pays as it begins. Only what can repeat looks at the gauge. */
  insertionsFor(body: Body, index: number): Insertion[] {
    const reader = new WasmReader(this.#code.subarray(0, body.end), body.instructions);
    const insertions: Insertion[] = [];
    let isChecked = !this.#unchecked.includes(index);
    let beginsLoop = false;
    while (reader.offset < body.end) {
      const payment: Insertion = { at: reader.offset, bytes: [] };
      insertions.push(payment);
      // An empty endless loop would burn it all in the end, so it does that at once.
      const isEmptyLoop =
        beginsLoop && this.#code[payment.at] === op.br && this.#code[payment.at + 1] === 0;
      const { cost, last } = this.#readStretch(reader, insertions);
      if (isChecked) {
        payment.bytes = [...this.#burn(isEmptyLoop ? ALL_FUEL : cost + CHECK_COST), ...this.#check];
      } else if (cost >= LEAST_COST) {
        payment.bytes = this.#burn(cost);
      }
      beginsLoop = last === op.loop;
      isChecked = beginsLoop;
    }
    return insertions;
  }

  #readStretch(reader: WasmReader, insertions: Insertion[]) {
    for (let cost = 0; ; ) {
      const at = reader.offset;
      const last = readInstruction(reader);
      if (last === op.memoryCopy || last === op.memoryFill) {
        insertions.push({ at, bytes: this.#burnForBytes });
      }
      cost += costOf(last);
      if (endsStretch.has(last)) return { cost, last };
    }
  }

  #burn(cost: number): number[] {
    return [...this.#getFuel, op.i64Const, ...positive(cost), op.i64Subtract, ...this.#setFuel];
  }
}

/** In signed LEB128, where bit 6 of the last byte is the sign. */
function positive(value: number): number[] {
  return value < 64 ? [value] : [(value % 128) + 128, ...positive(Math.floor(value / 128))];
}
