// The revoked tokens that an image starts with. They follow its table, and are no part of its
// identity: a node that was told of one later is as up to date as one that was built with it.

import { REVOCATION_BYTES } from "@ambience/caplets";
import { revocationSlots, revokedOn } from "@ambience/manifest-model";
import { BuildFailure, errorAt } from "../build-failure.ts";
import { words } from "../formats/bytes.ts";
import type { NodeBuild } from "./node-parts.ts";

/** For a board: every slot, with the unused ones as erased flash is. */
export function revokedSlots(build: NodeBuild): Uint8Array {
  const slots = new Uint8Array(revocationSlots(build.node.platform) * REVOCATION_BYTES).fill(0xff);
  slots.set(Buffer.concat(idsOf(build)));
  return slots;
}

/** For the others: how many slots the node has, how many ids follow, and those. */
export function revokedList(build: NodeBuild): Uint8Array {
  const ids = idsOf(build);
  return Buffer.concat([words(revocationSlots(build.node.platform), ids.length), ...ids]);
}

function idsOf({ plan, node, revoked }: NodeBuild): Uint8Array[] {
  const ids = revokedOn(plan, node.name, revoked).map(({ id }) => Buffer.from(id, "hex"));
  const slots = revocationSlots(node.platform);
  if (ids.length <= slots) return ids;
  throw new BuildFailure([
    errorAt(
      node.location,
      "too-many-revoked",
      `'${node.name}' would have to refuse ${ids.length} revoked tokens, and has room for ${slots}`,
      "`ambience keys rotate` ends every token, and empties the list",
    ),
  ]);
}
