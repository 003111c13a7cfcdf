// What it takes for a node to go from one image to another.
// docs/internals/rollouts.md describes each kind.

import type { Plan } from "@ambience/manifest-model";
import { type ImageParts, trailerOf } from "./image-trailer.ts";

/** What a node is told to run. */
export interface NodeTarget {
  plan: Plan;
  image: Uint8Array;
}

/** All that `replacementOf` needs of an image. It is small, holds no key, and survives JSON. */
export interface ImageSummary {
  identity: string;
  /** Absent if the node cannot adopt an image while it runs. */
  parts?: ImageParts;
}

export type Replacement =
  | { kind: "none" }
  /** Every group keeps running. */
  | { kind: "table" }
  /** By name, in order. The other groups keep running. */
  | { kind: "groups"; started: string[]; replaced: string[]; stopped: string[] }
  | { kind: "restart" };

/** Of any platform's image. A board's is its ELF. */
export function summaryOf(image: Uint8Array): ImageSummary {
  const { identity, parts } = trailerOf(image) ?? {};
  if (typeof identity !== "string") {
    throw new Error(
      "This file is not an Ambience image, or it is damaged or from a later version.",
    );
  }
  return parts ? { identity, parts } : { identity };
}

export function replacementOf(
  running: ImageSummary | Uint8Array,
  next: ImageSummary | Uint8Array,
): Replacement {
  const from = running instanceof Uint8Array ? summaryOf(running) : running;
  const to = next instanceof Uint8Array ? summaryOf(next) : next;
  if (from.parts?.fixed !== to.parts?.fixed) return { kind: "restart" };
  if (from.identity === to.identity) return { kind: "none" };
  if (!from.parts || !to.parts) return { kind: "restart" };

  const before = new Map(Object.entries(from.parts.groups));
  const after = new Map(Object.entries(to.parts.groups));
  const names = [...new Set([...before.keys(), ...after.keys()])].sort();
  const changed = names.filter((name) => before.get(name) !== after.get(name));
  if (changed.length === 0) return { kind: "table" };
  return {
    kind: "groups",
    started: changed.filter((name) => !before.has(name)),
    replaced: changed.filter((name) => before.has(name) && after.has(name)),
    stopped: changed.filter((name) => !after.has(name)),
  };
}
