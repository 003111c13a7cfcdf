import type { ImageSummary } from "@ambience/studio-api";
import { fetchImage } from "../../server.ts";

/** Enough for a service to be moved back and forth, or an edit undone, without a fetch. */
const spareImages = 16;
const cache = new Map<string, Uint8Array>();

/** The bytes of each image, by its node's name. */
export async function loadImages(images: ImageSummary[]): Promise<Map<string, Uint8Array>> {
  const loaded = await Promise.all(
    images.map(async ({ node, sha256 }) => {
      const bytes = cache.get(sha256) ?? new Uint8Array(await fetchImage(sha256));
      cache.delete(sha256);
      cache.set(sha256, bytes);
      return [node, bytes] as const;
    }),
  );
  for (const oldest of [...cache.keys()].slice(0, -images.length - spareImages)) {
    cache.delete(oldest);
  }
  return new Map(loaded);
}
