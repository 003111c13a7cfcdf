// The tokens that a node's owner has revoked since its image was built.
// docs/internals/formats.md has the format.

import { fstatSync, readSync, writeSync } from "node:fs";
import type { RevokedBacking } from "@ambience/wasm-node";

const head = Buffer.from("AERV\x01\0\0\0", "latin1");

/** Of a file that is empty, or that an earlier life of the node wrote. */
export function revokedBacking(descriptor: number): RevokedBacking {
  const append = (bytes: Uint8Array) =>
    writeSync(descriptor, bytes, 0, bytes.length, fstatSync(descriptor).size) === bytes.length;
  if (fstatSync(descriptor).size === 0) append(head);
  return {
    load() {
      const ids = new Uint8Array(fstatSync(descriptor).size - head.length);
      readSync(descriptor, ids, 0, ids.length, head.length);
      return ids;
    },
    append(id) {
      try {
        return append(id);
      } catch {
        return false;
      }
    },
  };
}
