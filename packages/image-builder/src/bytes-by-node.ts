import type { BuiltImage } from "./build-types.ts";

/** Images as a simulation or a live cluster takes them. */
export function bytesByNode(images: readonly Pick<BuiltImage, "node" | "bytes">[]) {
  return new Map<string, Uint8Array>(images.map(({ node, bytes }) => [node, bytes.image]));
}
