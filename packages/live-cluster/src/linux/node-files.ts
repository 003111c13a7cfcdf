import { closeSync, mkdtempSync, openSync, rmSync, writeFileSync, writeSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { idOf } from "@ambience/manifest-model";
import type { NodeSetup } from "../process/messages.ts";

/** The files of a Linux node. They are open but have no names, so even a SIGKILL leaves none. */
export class NodeFiles {
  /** The descriptor of the list of cut networks. */
  readonly cuts: number;
  readonly #image: number;

  constructor(setup: NodeSetup) {
    const folder = mkdtempSync(join(tmpdir(), "ambience-node-"));
    try {
      writeFileSync(join(folder, "image"), setup.image, { mode: 0o700 });
      this.#image = openSync(join(folder, "image"), "r");
      this.cuts = openSync(join(folder, "cuts"), "w+");
    } finally {
      rmSync(folder, { recursive: true });
    }
  }

  get executable(): string {
    return `/proc/${process.pid}/fd/${this.#image}`;
  }

  /** Each network has a place of its own, so that a node which reads meanwhile misses none. */
  setCut(all: string[], cut: string[]): void {
    const ids = Uint32Array.from(all, (network) => (cut.includes(network) ? idOf(network) : 0));
    writeSync(this.cuts, ids, 0, ids.byteLength, 0);
  }

  close(): void {
    closeSync(this.#image);
    closeSync(this.cuts);
  }
}
