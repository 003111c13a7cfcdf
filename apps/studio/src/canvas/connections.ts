// What it means to drag from a handle and let go.

import type { ManifestEdit } from "@ambience/manifest-model";
import type { Entity } from "../shell/view.ts";
import { joinHandle } from "./flow.ts";
import type { Hit } from "./hit-test.ts";

export interface Origin {
  nodeId: string | null;
  handleId: string | null;
}

/** The whole of a box takes a connection, so that there is no small dot to hit. */
export function connectionOf(
  { nodeId, handleId }: Origin,
  { network, node, service }: Hit,
): { edit: ManifestEdit; target: Entity } | undefined {
  if (handleId !== joinHandle) {
    const [, client, slot] = handleId?.split(":") ?? [];
    if (!client || !slot || !service || service.name === client) return undefined;
    const target: Entity = { kind: "instance", name: service.name };
    return { edit: { type: "wire", client, slot, server: service.name }, target };
  }
  const [kind, name = ""] = nodeId?.split(":") ?? [];
  if (kind === "node" && network !== undefined) {
    return {
      edit: { type: "join", node: name, network },
      target: { kind: "network", name: network },
    };
  }
  if (kind === "network" && node !== undefined) {
    return { edit: { type: "join", node, network: name }, target: { kind: "node", name: node } };
  }
  return undefined;
}

/** For someone who has let go where nothing takes the connection. */
export function adviceFor({ nodeId, handleId }: Origin): string {
  if (handleId !== joinHandle) return "Let go on the service that this one should call.";
  return nodeId?.startsWith("node:")
    ? "Let go on a network. Nodes reach each other through one."
    : "Let go on the node that should join this network.";
}
