// As much of DWARF 4 as clang writes for `-gline-tables-only`.

import { posix } from "node:path";
import { Malformed } from "./malformed.ts";
import { WasmReader } from "./wasm-sections.ts";

/** The code from `start` up to `end` comes from this line, or was inlined into it. */
export interface Stretch {
  start: number;
  end: number;
  file: string;
  line: number;
}

export type DebugSections = ReadonlyMap<string, Uint8Array>;

const VERSION = 4;
const tag = { unit: 0x11, inlined: 0x1d };
const attribute = { lines: 0x10, low: 0x11, high: 0x12, ranges: 0x55, file: 0x58, line: 0x59 };
const form = { address: 0x01, string: 0x08, signed: 0x0d, unsigned: 0x0f, expression: 0x18 };
/** The other forms, with their sizes: constants, flags, references and offsets. */
const formSizes = new Map([
  ...[0x19].map((code) => [code, 0] as const),
  ...[0x0b, 0x0c, 0x11].map((code) => [code, 1] as const),
  ...[0x05, 0x12].map((code) => [code, 2] as const),
  ...[0x06, 0x0e, 0x10, 0x13, 0x17].map((code) => [code, 4] as const),
  ...[0x07, 0x14].map((code) => [code, 8] as const),
]);
const opcode = { extended: 0, copy: 1, advance: 2, line: 3, file: 4, leap: 8, fixedAdvance: 9 };
const extendedOpcode = { endSequence: 1, address: 2 };

/** A linker gives the code that it has discarded an address at one end of the range. */
const isKept = (address: number) => address > 1 && address % 2 ** 32 < 0xffff_fffe;

/** Honest tables are read about once. Forged ones can send every entry to the same long list. */
const MOST_READINGS = 4;

const decoder = new TextDecoder();

interface Budgeted {
  byName: DebugSections;
  bytesLeft: number;
}

/** DWARF has wasm's variable-length numbers, and a few more kinds of field. */
class Reader extends WasmReader {
  readonly bytes: Uint8Array;
  readonly #sections: Budgeted;

  constructor(sections: Budgeted, name: string, offset = 0) {
    const bytes = sections.byName.get(`.debug_${name}`) ?? new Uint8Array();
    super(bytes, offset);
    this.bytes = bytes;
    this.#sections = sections;
  }

  override byte(): number {
    this.#spend(1);
    return super.byte();
  }

  #spend(bytes: number): void {
    this.#sections.bytesLeft -= Math.max(bytes, 1);
    if (!(this.#sections.bytesLeft >= 0)) throw new Malformed("its line tables have no end");
  }

  fixed(size: number): number {
    this.#spend(size);
    let value = 0;
    for (let index = size - 1; index >= 0; index--) {
      value = value * 256 + (this.bytes[this.offset + index] ?? 0);
    }
    this.offset += size;
    return value;
  }

  signed(): number {
    const start = this.offset;
    const value = this.number();
    const range = 128 ** (this.offset - start);
    return value < range / 2 ? value : value - range;
  }

  text(): string {
    const start = this.offset;
    while (this.fixed(1) !== 0);
    return decoder.decode(this.bytes.subarray(start, this.offset - 1));
  }

  field(code: number, addressSize: number): number {
    if (code === form.signed) return this.signed();
    if (code === form.unsigned) return this.number();
    if (code === form.string) return this.text().length;
    if (code === form.expression) return this.sized().length;
    const size = code === form.address ? addressSize : formSizes.get(code);
    if (size === undefined) throw new Malformed(`it has the unknown DWARF form ${code}`);
    return this.fixed(size);
  }
}

/** Where stretches overlap, the later one is the more deeply inlined. */
export function* stretchesOf(byName: DebugSections): Generator<Stretch> {
  const size = [...byName.values()].reduce((sum, { length }) => sum + length, 0);
  const sections = { byName, bytesLeft: MOST_READINGS * size };
  const info = new Reader(sections, "info");
  while (info.offset < info.bytes.length) {
    const end = info.fixed(4) + info.offset;
    if (info.fixed(2) === VERSION) yield* unitStretches(sections, info, end);
    info.offset = end;
  }
}

function* unitStretches(sections: Budgeted, info: Reader, end: number): Generator<Stretch> {
  const shapes = readShapes(new Reader(sections, "abbrev", info.fixed(4)));
  const addressSize = info.fixed(1);
  let program: LineProgram = { files: [], rows: [] };
  let base = 0;
  const entry = new Map<number, number>();
  while (info.offset < end) {
    const shape = shapes.get(info.number());
    if (!shape) continue; // A list of children ends.
    entry.clear();
    for (const [name, code] of shape.fields) entry.set(name, info.field(code, addressSize));
    const low = entry.get(attribute.low) ?? 0;
    if (shape.tag === tag.unit) {
      program = runLineProgram(new Reader(sections, "line", entry.get(attribute.lines)));
      base = low;
    } else if (shape.tag === tag.inlined) {
      const file = program.files[entry.get(attribute.file) ?? 0] ?? "";
      const line = entry.get(attribute.line) ?? 0;
      const list = entry.get(attribute.ranges);
      const ranges =
        list === undefined
          ? [{ start: low, end: low + (entry.get(attribute.high) ?? 0) }]
          : readRanges(new Reader(sections, "ranges", list), addressSize, base);
      for (const { start, end } of ranges) if (isKept(start)) yield { start, end, file, line };
    }
  }
  yield* program.rows;
}

function readShapes(reader: Reader) {
  const shapes = new Map<number, { tag: number; fields: [name: number, form: number][] }>();
  for (let code = reader.number(); code !== 0; code = reader.number()) {
    const fields: [number, number][] = [];
    shapes.set(code, { tag: reader.number(), fields });
    reader.fixed(1); // Whether it has children.
    for (let name = reader.number(); name !== 0; name = reader.number()) {
      fields.push([name, reader.number()]);
    }
    reader.number();
  }
  return shapes;
}

function* readRanges(reader: Reader, addressSize: number, unitBase: number) {
  let base = unitBase;
  for (;;) {
    const start = reader.fixed(addressSize);
    const end = reader.fixed(addressSize);
    if (start === 0 && end === 0) return;
    if (start >= 256 ** addressSize - 1) base = end;
    else yield { start: base + start, end: base + end };
  }
}

interface LineProgram {
  /** The first has the number 1. */
  files: string[];
  rows: Stretch[];
}

function readLineHeader(reader: Reader) {
  const end = reader.fixed(4) + reader.offset;
  reader.offset += 6; // The version and the header's length.
  const instructionSize = reader.fixed(1);
  reader.offset += 2; // Operations in an instruction, and whether a row is a statement.
  const lineBase = (reader.fixed(1) << 24) >> 24;
  const lineRange = reader.fixed(1);
  const firstSpecial = reader.fixed(1);
  const operandCounts = [0, ...Array.from({ length: firstSpecial - 1 }, () => reader.fixed(1))];
  const folders = [""];
  for (let folder = reader.text(); folder; folder = reader.text()) folders.push(folder);
  const files = [""];
  for (let name = reader.text(); name; name = reader.text()) {
    files.push(posix.join(folders[reader.number()] ?? "", name));
    reader.number(); // Its time,
    reader.number(); // and its size.
  }
  return { end, instructionSize, lineBase, lineRange, firstSpecial, operandCounts, files };
}

function runLineProgram(reader: Reader): LineProgram {
  const { end, instructionSize, lineBase, lineRange, firstSpecial, operandCounts, files } =
    readLineHeader(reader);
  const rows: Stretch[] = [];
  const freshSequence = () => ({ address: 0, file: 1, line: 1, isKept: false });
  let state = freshSequence();
  let open: Stretch | undefined;
  const addRow = () => {
    const { address, file, line } = state;
    if (open && state.isKept) {
      open.end = address;
      rows.push(open);
    }
    open = { start: address, end: address, file: files[file] ?? "", line };
  };
  const advanceAs = (special: number) => {
    state.address += Math.floor((special - firstSpecial) / lineRange) * instructionSize;
  };
  const runExtended = (size: number) => {
    const code = reader.fixed(1);
    const operand = reader.fixed(size - 1);
    if (code === extendedOpcode.address) {
      state.address = operand;
      state.isKept = isKept(operand);
    } else if (code === extendedOpcode.endSequence) {
      addRow();
      open = undefined;
      state = freshSequence();
    }
  };

  while (reader.offset < end) {
    const code = reader.fixed(1);
    if (code >= firstSpecial) {
      advanceAs(code);
      state.line += lineBase + ((code - firstSpecial) % lineRange);
      addRow();
    } else if (code === opcode.extended) runExtended(reader.number());
    else if (code === opcode.copy) addRow();
    else if (code === opcode.advance) state.address += reader.number() * instructionSize;
    else if (code === opcode.line) state.line += reader.signed();
    else if (code === opcode.file) state.file = reader.number();
    else if (code === opcode.leap) advanceAs(255);
    else if (code === opcode.fixedAdvance) state.address += reader.fixed(2);
    else for (let left = operandCounts[code] ?? 0; left > 0; left--) reader.number();
  }
  return { files, rows };
}
