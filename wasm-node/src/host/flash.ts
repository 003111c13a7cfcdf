import type { StorageLayout } from "@ambience/manifest-model";
import type { Hardware, HardwareHost } from "./hardware.ts";

const ERASED = 0xff;
const WORD = 4;

/** Where the bytes are also kept, so that they outlast this process. */
export interface FlashBacking {
  /** `into` is erased, and as long as the storage. */
  load(into: Uint8Array): void;
  save(offset: number, bytes: Uint8Array): void;
  /** Waits until all that was saved would outlast the power. False if some of it may not. */
  settle(): boolean;
}

export interface FlashOptions {
  /** How long the chip stands still, in microseconds. */
  times?: { word: number; erase: number };
  backing?: FlashBacking;
}

/** NOR flash: programming only clears bits, and only erasing a whole block sets them. */
export class Flash implements Hardware {
  readonly #storage: StorageLayout;
  readonly #options: FlashOptions;
  #content: Uint8Array | undefined;

  constructor(storage: StorageLayout, options: FlashOptions = {}) {
    this.#storage = storage;
    this.#options = options;
  }

  imports({ memory, spend }: HardwareHost) {
    const { times = { word: 0, erase: 0 } } = this.#options;
    return {
      read_flash: (address: number, into: number, size: number) =>
        memory.range(into, size)?.set(this.#range(address, size)),
      write_flash: (address: number, word: number) => {
        spend(times.word);
        return this.#change(address, WORD, ({ buffer, byteOffset }) => {
          const view = new DataView(buffer, byteOffset);
          view.setUint32(0, view.getUint32(0, true) & word, true);
        });
      },
      erase_flash: (address: number) => {
        spend(times.erase);
        return this.#change(address, this.#storage.eraseSize, (block) => block.fill(ERASED));
      },
      settle_flash: () => this.#options.backing?.settle() ?? true,
    };
  }

  /** It keeps everything. */
  reset(): void {}

  /** The bytes are made when first used, as most nodes store nothing. */
  #range(address: number, size: number): Uint8Array {
    if (!this.#content) {
      this.#content = new Uint8Array(this.#storage.size).fill(ERASED);
      this.#options.backing?.load(this.#content);
    }
    const offset = address - this.#storage.start;
    return this.#content.subarray(offset, offset + size);
  }

  #change(address: number, size: number, change: (bytes: Uint8Array) => void): boolean {
    const offset = address - this.#storage.start;
    if (offset < 0 || offset >= this.#storage.size || offset % size !== 0) return false;
    const bytes = this.#range(address, size);
    change(bytes);
    this.#options.backing?.save(offset, bytes);
    return true;
  }
}
