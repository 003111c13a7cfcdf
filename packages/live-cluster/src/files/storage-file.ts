// What is behind the `storage` of a node that runs as a process. Each byte is kept inverted, so that
// what the file lacks reads as erased.

import { readSync, writeSync } from "node:fs";
import type { FlashBacking } from "@ambience/wasm-node";

export function fileBacking(descriptor: number): FlashBacking {
  const invert = (bytes: Uint8Array) => bytes.map((byte) => ~byte);
  return {
    load(into) {
      const size = readSync(descriptor, into, 0, into.length, 0);
      into.set(invert(into.subarray(0, size)));
    },
    save: (offset, bytes) => writeSync(descriptor, invert(bytes), 0, bytes.length, offset),
  };
}
