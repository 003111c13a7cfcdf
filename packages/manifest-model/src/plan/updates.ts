// How a gateway's owner reaches a board's updater.

import type { Platform } from "../hardware/types.ts";
import type { Binding, Plan } from "./types.ts";

export const updaterOf = (board: string) => `${board}.updater`;

/** Whether updates can come through such a node: an agent runs it, and so is its owner. */
export const canBeGateway = ({ memory, name }: Platform) => !memory && name !== "browser";

/** One for each board that has `updates`. The client is no instance, but the gateway's owner. */
export function updateWires({ nodes }: Pick<Plan, "nodes">): Binding[] {
  return nodes.flatMap(({ name, updates }) => {
    if (!updates) return [];
    const [client, server] = [`${updates.via}.owner`, updaterOf(name)];
    return { client, slot: name, server, kind: "network", path: updates.path };
  });
}
