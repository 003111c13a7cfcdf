// Which revoked tokens each node must refuse. docs/internals/formats.md says where it keeps them.

import type { Platform } from "../hardware/types.ts";
import type { Plan } from "./types.ts";

export interface RevokedToken {
  /** Its revocation id: 16 hexadecimal digits, which are no secret. */
  id: string;
  instance: string;
  /** When the token ends anyway, in seconds since 1970. */
  expires?: number;
  /** In seconds since 1970. */
  revokedAt: number;
}

/** Of a project's list. */
export const maxRevoked = 1024;

/** How many ids a node keeps. A host has more than the list, as it keeps those that expire too. */
export function revocationSlots({ memory }: Pick<Platform, "memory">): number {
  return memory ? 32 : 2 * maxRevoked;
}

/** Those for the instances that the node serves or exports. */
export function revokedOn<Entry extends Pick<RevokedToken, "instance">>(
  { instances, exports }: Pick<Plan, "instances" | "exports">,
  node: string,
  revoked: readonly Entry[],
): Entry[] {
  const guarded = new Set([
    ...instances.filter((each) => each.node === node).map(({ name }) => name),
    ...exports.filter(({ via }) => via === node).map(({ instance }) => instance),
  ]);
  return revoked.filter(({ instance }) => guarded.has(instance));
}
