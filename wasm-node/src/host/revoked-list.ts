import { REVOCATION_BYTES } from "@ambience/caplets";
import { bytesToHex } from "@noble/hashes/utils.js";
import type { WasmImage } from "./image.ts";

/** Where a node's revoked tokens are kept for longer than its process lasts. */
export interface RevokedBacking {
  /** The ids, one after the other. */
  load(): Uint8Array;
  /** False if it could not be kept. */
  append(id: Uint8Array): boolean;
}

/** The tokens that a node refuses, in all of its lives. */
export class RevokedList {
  /** As kernel/node/revocation_slots.hpp reads them. */
  readonly slots: Uint8Array;
  readonly #backing: RevokedBacking | undefined;
  readonly #known = new Set<string>();
  #usedBytes = 0;

  constructor({ revoked }: WasmImage, backing?: RevokedBacking) {
    this.slots = new Uint8Array(revoked.slots * REVOCATION_BYTES).fill(0xff);
    this.#backing = backing;
    this.#fill(revoked.ids);
    if (backing) this.#fill(backing.load());
  }

  /** The kernel asks only while it has a free slot. */
  add(id: Uint8Array): boolean {
    if (this.#backing?.append(id) === false) return false;
    this.#fill(id);
    return true;
  }

  /** Those of the node's next image come first, as they are the ones that its instances need. */
  follow({ revoked }: WasmImage): void {
    const earlier = this.slots.slice(0, this.#usedBytes);
    this.slots.fill(0xff);
    this.#usedBytes = 0;
    this.#known.clear();
    this.#fill(revoked.ids);
    this.#fill(earlier);
  }

  #fill(ids: Uint8Array): void {
    for (
      let at = 0;
      at < ids.length && this.#usedBytes < this.slots.length;
      at += REVOCATION_BYTES
    ) {
      const id = ids.subarray(at, at + REVOCATION_BYTES);
      if (this.#known.has(bytesToHex(id))) continue;
      this.#known.add(bytesToHex(id));
      this.slots.set(id, this.#usedBytes);
      this.#usedBytes += REVOCATION_BYTES;
    }
  }
}
