// The tokens that a node's owner has revoked since its image was built.
// docs/internals/formats.md has the format.

import { fdatasyncSync, fstatSync, readSync, writeSync } from "node:fs";
import { REVOCATION_BYTES } from "@ambience/caplets";
import type { RevokedBacking } from "@ambience/wasm-node";

/** It is as long as an id. */
const head = Buffer.from("AERV\x01\0\0\0", "latin1");

/** Throws unless the file is empty, or an earlier life of the node wrote it. */
export function revokedBacking(descriptor: number): RevokedBacking {
  /** An id that was cut short, by a full disk or a loss of power, is written over by the next. */
  const end = () => {
    const { size } = fstatSync(descriptor);
    return size - (size % REVOCATION_BYTES);
  };
  const read = (from: number, to: number) => {
    const bytes = new Uint8Array(to - from);
    readSync(descriptor, bytes, 0, bytes.length, from);
    return bytes;
  };
  const append = (bytes: Uint8Array) => {
    try {
      const written = writeSync(descriptor, bytes, 0, bytes.length, end());
      fdatasyncSync(descriptor);
      return written === bytes.length;
    } catch {
      return false;
    }
  };
  if (fstatSync(descriptor).size === 0) {
    if (!append(head)) throw new Error("its file of revoked tokens cannot be written");
  } else if (end() === 0 || !head.equals(read(0, head.length))) {
    throw new Error("its file of revoked tokens is damaged, or is from a later version");
  }
  return { load: () => read(head.length, end()), append };
}
