// Between two turns a program is only its memory and its globals. A linked module keeps both to
// itself, so it is rewritten to take its memory from the host, and to export the globals. The host
// also writes its data, so that programs which differ only in their wiring share their code.

import { concatBytes, createView } from "@noble/hashes/utils.js";
import { Cursor, encodeNumber, encodeSized, sectionsOf } from "./sections.ts";

const sectionId = { imports: 2, memory: 5, globals: 6, exports: 7 };
const [DATA_SECTION, DATA_COUNT_SECTION] = [11, 12];
const kind = { memory: 2, global: 3 };
const NO_MAXIMUM = 0;
/** How a segment begins that is written at a fixed address. */
const [ACTIVE, I32_CONST] = [0, 0x41];
const NOT_OURS = "This image holds a module that is neither a kernel nor a group.";
const REMEMBERED_MODULES = 64;
/** Of the constants of `f32.const` and `f64.const`. Any other starts a global with a LEB128. */
const floatBytes: Record<number, number> = { 67: 4, 68: 8 };

interface Code {
  /** It imports `host.memory`. */
  module: WebAssembly.Module;
  /** How large its memory starts. */
  pages: number;
  /** The exports that are its mutable globals. */
  globals: string[];
  /** Whether it imports from `hardware`. */
  hasDevices: boolean;
  /** How much later its code lies than in the image, whose line tables a crash is looked up in. */
  codeShift: number;
}

export interface SwappableModule extends Code {
  /** What its memory starts with. */
  data: { address: number; bytes: Uint8Array }[];
}

/** The latest last. Code that is shared is compiled once, and stays in the processor's caches. */
const remembered: { bytes: Uint8Array; code: Promise<Code> }[] = [];

const nameBytes = (name: string) => encodeSized(new TextEncoder().encode(name));

export async function compileSwappable(linked: Uint8Array): Promise<SwappableModule> {
  const data = findSection(linked, DATA_SECTION);
  const bare = without(linked, data);
  // A group with fibers also states its number of segments, which would no longer be true.
  const uncounted = without(bare, findSection(bare, DATA_COUNT_SECTION));
  const code = await compileOnce(uncounted);
  const codeShift = code.codeShift - (bare.length - uncounted.length);
  return { ...code, codeShift, data: data ? segmentsOf(data.content) : [] };
}

const findSection = (module: Uint8Array, wanted: number) =>
  [...sectionsOf(module)].find(({ id }) => id === wanted);

const without = (module: Uint8Array, part?: { start: number; end: number }) =>
  part ? concatBytes(module.subarray(0, part.start), module.subarray(part.end)) : module;

function compileOnce(bytes: Uint8Array): Promise<Code> {
  const index = remembered.findLastIndex((each) => isSame(each.bytes, bytes));
  const [entry = { bytes, code: compile(bytes) }] = index < 0 ? [] : remembered.splice(index, 1);
  if (remembered.push(entry) > REMEMBERED_MODULES) remembered.shift();
  return entry.code;
}

/** By words, as a simulation compares each of its nodes' kernels. */
function isSame(a: Uint8Array, b: Uint8Array): boolean {
  if (a.length !== b.length) return false;
  const [left, right] = [createView(a), createView(b)];
  let at = 0;
  while (at + 4 <= a.length && left.getInt32(at) === right.getInt32(at)) at += 4;
  while (at < a.length && a[at] === b[at]) at++;
  return at === a.length;
}

async function compile(linked: Uint8Array): Promise<Code> {
  const sections = [...sectionsOf(linked)];
  const [imports, memory, globals, exports] = Object.values(sectionId).map((id) =>
    sections.find((section) => section.id === id),
  );
  if (!imports || !memory || !globals || !exports) throw new Error(NOT_OURS);
  const pages = initialPages(memory.content);
  const mutable = mutableGlobals(globals.content);
  const nameOf = (index: number) => `global ${index}`;
  const limits = [NO_MAXIMUM, ...encodeNumber(pages)];
  const memoryImport = [...nameBytes("host"), ...nameBytes("memory"), kind.memory, ...limits];
  const globalExports = mutable.map((index) => [
    ...nameBytes(nameOf(index)),
    kind.global,
    ...encodeNumber(index),
  ]);
  const head = [
    ...linked.subarray(0, imports.start),
    ...extended(imports, [memoryImport]),
    ...linked.subarray(imports.end, memory.start),
    ...linked.subarray(memory.end, exports.start),
    ...extended(exports, globalExports),
  ];
  const codeShift = head.length - exports.end;
  const bytes = new Uint8Array(linked.length + codeShift);
  bytes.set(head);
  bytes.set(linked.subarray(exports.end), head.length);
  const module = await WebAssembly.compile(bytes);
  return {
    module,
    hasDevices: WebAssembly.Module.imports(module).some((each) => each.module === "hardware"),
    pages,
    globals: mutable.map(nameOf),
    codeShift,
  };
}

/** A section that is a list, with more items at its end. */
function extended({ id, content }: { id: number; content: Uint8Array }, items: number[][]) {
  const cursor = new Cursor(content);
  const count = cursor.number() + items.length;
  return [id, ...encodeSized([...encodeNumber(count), ...cursor.rest, ...items.flat()])];
}

function segmentsOf(section: Uint8Array): SwappableModule["data"] {
  const cursor = new Cursor(section);
  return Array.from({ length: cursor.number() }, () => {
    if (cursor.number() !== ACTIVE || cursor.number() !== I32_CONST) throw new Error(NOT_OURS);
    const address = cursor.number();
    cursor.offset++;
    return { address, bytes: cursor.sized() };
  });
}

function initialPages(section: Uint8Array): number {
  // The count of memories and the flags of the one's limits come first.
  return new Cursor(section, 2).number();
}

/** Their indices, as no module of ours imports a global. */
function mutableGlobals(section: Uint8Array): number[] {
  const cursor = new Cursor(section);
  const indices = Array.from({ length: cursor.number() }, (_, index) => index);
  return indices.filter(() => {
    const [_type, isMutable, opcode = 0] = cursor.rest;
    cursor.offset += 3 + (floatBytes[opcode] ?? 0);
    if (!floatBytes[opcode]) cursor.number();
    cursor.offset++;
    return isMutable === 1;
  });
}
