// Reads what the engine says of a trap, for `crash_site` in kernel/base/fault.hpp.

import { type Fault, faults } from "../crash-causes.ts";

const MOST_ADDRESSES = 16;
/** A function that calls no other uses the stack without moving its pointer. */
const LEAF_FRAME_BYTES = 1024;

// V8 keeps only ten frames by default, and a container's own can be as many.
const engine = Error as { stackTraceLimit?: number };
engine.stackTraceLimit = Math.max(engine.stackTraceLimit ?? 0, MOST_ADDRESSES);

export function crashSiteOf(error: unknown, stackPointer: number, codeShift: number): Uint8Array {
  const addresses = addressesIn(error instanceof Error ? (error.stack ?? "") : "");
  const site = new Uint8Array(4 + 4 * MOST_ADDRESSES);
  site.set([faults.indexOf(causeOf(error, stackPointer)), addresses.length]);
  new Uint32Array(site.buffer, 4).set(addresses.map((address) => address - codeShift));
  return site;
}

function causeOf(error: unknown, stackPointer: number): Fault {
  // The engine's own stack, which holds what wasm cannot take the address of.
  if (!(error instanceof WebAssembly.RuntimeError)) return "stack_overflow";
  if (/by zero/.test(error.message)) return "divide_by_zero";
  if (/unreachable|unrepresentable|overflow/.test(error.message)) return "trap";
  // The stack in memory runs down to 0.
  return stackPointer < LEAF_FRAME_BYTES ? "stack_overflow" : "wild_pointer";
}

/** The frames of the group are the first run of wasm ones. The kernel's come after the host's. */
function addressesIn(stack: string): number[] {
  const addresses: number[] = [];
  for (const frame of stack.split("\n")) {
    // A tool that maps stacks to sources writes the offset as a column, which counts from 1.
    const [, offset, column] =
      /wasm-function\[\d+\]:(0x\w+)|wasm:\/\/wasm\/[^:]+:1:(\d+)/.exec(frame) ?? [];
    if (offset ?? column) addresses.push(offset ? Number(offset) : Number(column) - 1);
    else if (addresses.length > 0) break;
  }
  return addresses.slice(0, MOST_ADDRESSES);
}
