// The manifest as a policy: the tokens and the keys that it gives each node.

import { encodeFrame, type Keyring, nextTag, TAG_BYTES } from "@ambience/caplets";
import { holderOf, sleepRolesOf } from "./sleep.ts";
import type { Binding, Plan, PlannedInstance, PlannedNode } from "./types.ts";
import { updateWires } from "./updates.ts";

/** The flags of a frame that are a session's terms, as in kernel/node/overlay/frame.hpp. */
export const sessionTerms = { inClear: 16, forwardSecret: 32, fromIngress: 64 } as const;

/** `frame_head::with_holder`, which no session has. */
const holderTerms = 128;

/** Each `key` is an index into `keys`. The first of those is the node's own root. */
export interface NodeAccess {
  /** Of the sessions that it serves. */
  terms: number;
  served: { instance: PlannedInstance; key: number }[];
  /** The nodes that it calls. */
  peers: { node: string; terms: number; key: number }[];
  /** One for each client on this node and each server outside its group. */
  grants: { binding: Binding; frames: Uint8Array; key: number }[];
  /** By name, the key to each holder of its own calls or of those that it makes. */
  holders: Map<string, number>;
  /** One after the other. Without a keyring they are all zero. */
  keys(keyring: Keyring | undefined): Uint8Array;
}

/** A node that only serves knows none of its clients, so it stays the same when they move. */
export function accessOf(plan: Plan, node: PlannedNode): NodeAccess {
  const makers = [(keyring: Keyring) => keyring.nodeRoot(node.name)];
  const addKey = (make: (keyring: Keyring) => Uint8Array) => makers.push(make) - 1;

  const served = plan.instances
    .filter((instance) => instance.node === node.name)
    .map((instance) => ({ instance, key: addKey((ring) => ring.instanceRoot(instance.name)) }));

  const isFromHere = ({ path }: { path: string[] }) => path[0] === node.name;
  const wires = [...plan.bindings, ...updateWires(plan)].filter(
    (binding) => binding.kind !== "direct" && isFromHere(binding),
  );
  const exported = plan.exports.filter(isFromHere);
  const endsOf = (routed: { path: string[] }[]) => new Set(routed.map(({ path }) => path.at(-1)));
  const [wiredTo, exportedFrom] = [endsOf(wires), endsOf(exported)];
  const peers = plan.nodes
    .filter(({ name }) => name !== node.name && (wiredTo.has(name) || exportedFrom.has(name)))
    .map((peer) => {
      const terms = termsOf(peer) | (exportedFrom.has(peer.name) ? sessionTerms.fromIngress : 0);
      const key = addKey((ring) => ring.exchangeKey(peer.name, node.id, terms));
      return { node: peer.name, terms, key };
    });

  const pairs = new Map(wires.map((wire) => [`${wire.client} ${wire.server}`, wire]));
  const grants = [...pairs.values()].map((binding) => {
    const { kind, server, limits } = binding;
    if (kind === "ipc") {
      return { binding, frames: limits ? encodeFrame(limits) : new Uint8Array(), key: 0 };
    }
    const frames = encodeFrame({ ...limits, node: node.name });
    return { binding, frames, key: addKey((ring) => nextTag(ring.instanceRoot(server), frames)) };
  });

  const { woken, called } = sleepRolesOf(plan, node);
  const holders = new Map(
    [...new Set([...woken, ...called].map(holderOf))]
      .sort()
      .map((name) => [name, addKey((ring) => ring.exchangeKey(name, node.id, holderTerms))]),
  );

  const keys = (keyring: Keyring | undefined) => {
    const all = new Uint8Array(makers.length * TAG_BYTES);
    if (!keyring) return all;
    for (const [index, make] of makers.entries()) all.set(make(keyring), index * TAG_BYTES);
    return all;
  };
  return { terms: termsOf(node), served, peers, grants, holders, keys };
}

function termsOf({ security }: PlannedNode): number {
  const { inClear, forwardSecret } = sessionTerms;
  return (security.encrypt ? 0 : inClear) | (security.forwardSecrecy ? forwardSecret : 0);
}
