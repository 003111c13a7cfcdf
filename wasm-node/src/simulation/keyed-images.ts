// An image for the simulator has no keys. Each simulation writes in its own, which follow from its seed.

import { Keyring } from "@ambience/caplets";
import { accessOf, findNamed, type Plan, type PlannedNode } from "@ambience/manifest-model";
import { loadImage, loadReplacement, type WasmImage } from "../host/image.ts";
import type { NodeTarget } from "../replacement.ts";
import { DEFAULT_SEED, type SimulationOptions } from "./options.ts";

export async function loadKeyedImages(options: SimulationOptions): Promise<Map<string, WasmImage>> {
  const { plan, images, seed = DEFAULT_SEED } = options;
  const keyring = Keyring.fromSeed(seed);
  const loading = plan.nodes.map(async (node) => {
    const bytes = images.get(node.name);
    if (!bytes) throw new Error(`There is no image for node ${node.name}.`);
    return [
      node.name,
      withKeys(await loadImage(bytes), accessOf(plan, node).keys(keyring)),
    ] as const;
  });
  return new Map(await Promise.all(loading));
}

export async function loadKeyedReplacement(node: string, target: NodeTarget, keyring: Keyring) {
  const keys = accessOf(target.plan, nodeIn(target.plan, node)).keys(keyring);
  return withKeys(await loadReplacement(target.image, node), keys);
}

export function nodeIn(plan: Plan, name: string): PlannedNode {
  const node = findNamed(plan.nodes, name);
  if (!node) throw new Error(`The plan has no node ${name}.`);
  return node;
}

/** A table ends in its keys. */
function withKeys(image: WasmImage, keys: Uint8Array): WasmImage {
  const table = Uint8Array.from(image.table);
  table.set(keys, table.length - keys.length);
  return { ...image, table };
}
