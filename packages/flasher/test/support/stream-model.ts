// DAPLink's binary file stream: it checks the vectors, erases the chip, then programs it by blocks.

import { type ChipModel, FLASH_SIZE, RAM } from "./chip-model.ts";

const STATUS_SINCE_0254 = {
  success: 0,
  internal: 2,
  eraseAll: 16,
  write: 17,
  done: 19,
  doneOrContinue: 20,
  unsupported: 28,
  incompatible: 29,
};
const STATUS_BEFORE_0254 = {
  ...STATUS_SINCE_0254,
  eraseAll: 14,
  write: 15,
  done: 16,
  doneOrContinue: 17,
  unsupported: 25,
};
const HEADER_SIZE = 48;
const BLOCK_SIZE = 1024;

/** Each strikes once. */
export interface FlashFaults {
  failErase?: boolean;
  /** Programming the block with this address fails. */
  failWriteAt?: number;
  /** The byte at this address is stored wrongly, and the probe does not notice. */
  corruptAt?: number;
}

export class StreamModel {
  state: "closed" | "open" | "ended" | "failed" = "closed";
  /** How much the last stream programmed. */
  programmed = 0;
  readonly #chip: ChipModel;
  readonly #faults: FlashFaults;
  readonly #status: typeof STATUS_SINCE_0254;
  #pending: number[] = [];
  #erased = false;

  constructor(chip: ChipModel, faults: FlashFaults, oldStatuses: boolean) {
    this.#chip = chip;
    this.#faults = faults;
    this.#status = oldStatuses ? STATUS_BEFORE_0254 : STATUS_SINCE_0254;
  }

  open() {
    if (this.state !== "closed") return this.#status.internal;
    this.state = "open";
    this.#pending = [];
    this.#erased = false;
    this.programmed = 0;
    return this.#status.success;
  }

  write(bytes: Uint8Array) {
    if (this.state !== "open") return this.#status.internal;
    this.#pending.push(...bytes);
    if (!this.#erased && this.#pending.length < HEADER_SIZE) return this.#status.success;
    const failure =
      (this.#erased ? 0 : this.#begin()) ||
      (this.#pending.length > BLOCK_SIZE ? this.#programBlock() : 0);
    if (failure) {
      this.state = "failed";
      return failure;
    }
    if (this.programmed + this.#pending.length < FLASH_SIZE) return this.#status.doneOrContinue;
    this.state = "ended";
    return this.#status.done;
  }

  close() {
    if (this.state === "closed") return this.#status.internal;
    const flush = this.#erased && this.state !== "failed";
    this.state = "closed";
    return flush ? this.#programBlock() : this.#status.success;
  }

  #begin() {
    const vectors = new Uint32Array(Uint8Array.from(this.#pending.slice(0, HEADER_SIZE)).buffer);
    const stackInRam = vectors[0] >= RAM.start && vectors[0] <= RAM.end;
    if (!stackInRam || vectors.subarray(1, 4).some((vector) => vector > FLASH_SIZE)) {
      return this.#status.unsupported;
    }
    // A Cortex-M0 has no such fault handlers, so this is an image for a micro:bit v1.
    if (vectors.subarray(4, 7).every((vector) => vector === 0)) return this.#status.incompatible;
    this.#chip.running = false;
    this.#chip.forgetHost();
    if (this.#faults.failErase) {
      this.#faults.failErase = false;
      return this.#status.eraseAll;
    }
    this.#chip.erase();
    this.#erased = true;
    return this.#status.success;
  }

  #programBlock() {
    const block = this.#pending.splice(0, BLOCK_SIZE);
    const start = this.programmed;
    const { failWriteAt = -1, corruptAt = -1 } = this.#faults;
    const inBlock = (address: number) => address >= start && address < start + block.length;
    if (inBlock(failWriteAt)) {
      this.#faults.failWriteAt = undefined;
      return this.#status.write;
    }
    if (inBlock(corruptAt)) {
      this.#faults.corruptAt = undefined;
      block[corruptAt - start] ^= 0x10;
    }
    this.#chip.program(start, block);
    this.programmed += block.length;
    return this.#status.success;
  }
}
