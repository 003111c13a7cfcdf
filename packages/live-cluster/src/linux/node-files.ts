import { closeSync, mkdtempSync, openSync, rmSync, writeFileSync, writeSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { idOf } from "@ambience/manifest-model";
import { openNamelessFile } from "../files/nameless-file.ts";

// A Linux node's files are open but have no names, so even a SIGKILL leaves none.

export class ImageFile {
  readonly image: Uint8Array;
  readonly #descriptor: number;

  constructor(image: Uint8Array) {
    this.image = image;
    const folder = mkdtempSync(join(tmpdir(), "ambience-node-"));
    try {
      // Linux runs no file that is open for writing.
      writeFileSync(join(folder, "image"), image, { mode: 0o700 });
      this.#descriptor = openSync(join(folder, "image"), "r");
    } finally {
      rmSync(folder, { recursive: true });
    }
  }

  get path(): string {
    return `/proc/${process.pid}/fd/${this.#descriptor}`;
  }

  close(): void {
    closeSync(this.#descriptor);
  }
}

/** The list of cut networks. */
export class CutsFile {
  readonly descriptor = openNamelessFile();

  /** Each network has a place of its own, so that a node which reads meanwhile misses none. */
  write(all: string[], cut: string[]): void {
    const ids = Uint32Array.from(all, (network) => (cut.includes(network) ? idOf(network) : 0));
    writeSync(this.descriptor, ids, 0, ids.byteLength, 0);
  }

  close(): void {
    closeSync(this.descriptor);
  }
}
