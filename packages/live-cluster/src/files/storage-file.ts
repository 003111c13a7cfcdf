// What is behind the `storage` of a node that runs as a process. Each byte is kept inverted, so that
// what the file lacks reads as erased.

import { fdatasyncSync, readSync, writeSync } from "node:fs";
import type { FlashBacking } from "@ambience/wasm-node";

const invert = (bytes: Uint8Array) => bytes.map((byte) => ~byte);

export function fileBacking(descriptor: number): FlashBacking {
  let hasChanged = false;
  // For good, as the node would go on building on bytes that the file lacks.
  let hasFailed = false;

  function attempt(work: () => void): void {
    try {
      if (!hasFailed) work();
    } catch {
      hasFailed = true;
    }
  }

  return {
    load(into) {
      const size = readSync(descriptor, into, 0, into.length, 0);
      into.set(invert(into.subarray(0, size)));
    },
    save(offset, bytes) {
      hasChanged = true;
      attempt(() => {
        hasFailed = writeSync(descriptor, invert(bytes), 0, bytes.length, offset) < bytes.length;
      });
    },
    settle() {
      if (hasChanged) attempt(() => fdatasyncSync(descriptor));
      hasChanged = false;
      return !hasFailed;
    },
  };
}
