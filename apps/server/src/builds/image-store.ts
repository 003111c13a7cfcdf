import type { BuiltImage } from "@ambience/image-builder";
import type { ImageSummary } from "@ambience/studio-api";
import { LRUCache } from "lru-cache";

const maxKeptBytes = 256 << 20;

export interface Download {
  fileName: string;
  bytes: Uint8Array;
}

/** The latest images, in memory: a later build may replace the files while a tab still fetches. */
export class ImageStore {
  readonly #downloads = new LRUCache<string, Download>({
    maxSize: maxKeptBytes,
    sizeCalculation: ({ bytes }) => bytes.length + 1,
  });

  add({ file, bytes, ...summary }: BuiltImage): ImageSummary {
    const { node, sha256 } = summary;
    const extension = file.slice(file.lastIndexOf("."));
    this.#downloads.set(sha256, { fileName: node + extension, bytes: bytes.image });
    for (const format of ["hex", "bin"] as const) {
      const download = bytes[format] && { fileName: `${node}.${format}`, bytes: bytes[format] };
      if (download) this.#downloads.set(`${sha256}.${format}`, download);
    }
    return summary;
  }

  /** By `SHA256`, `SHA256.hex` or `SHA256.bin`. */
  find(name: string): Download | undefined {
    return this.#downloads.get(name);
  }
}
