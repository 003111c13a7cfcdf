import {
  findNamed,
  type Plan,
  type RevokedToken,
  revocationSlots,
  revokedOn,
} from "@ambience/manifest-model";
import { hexToBytes } from "@noble/ciphers/utils.js";
import type { CallOutcome } from "../cluster.ts";

export type Revocation = Pick<RevokedToken, "id" | "instance">;

/** What a node made of the tokens that it should refuse. */
export interface RevocationReceipt {
  node: string;
  /** `unreached`: it is told again when it next connects or boots. */
  outcome: "kept" | "full" | "unreached";
}

/** So that one message fits the smallest node's limit, and a serial line seldom spoils it. */
const IDS_A_MESSAGE = 16;

/** The ids that the node must refuse, as the bodies of `revoke` commands. */
export function batchesFor(plan: Plan, node: string, all: readonly Revocation[]): Uint8Array[][] {
  const ids = revokedOn(plan, node, all).map(({ id }) => hexToBytes(id));
  return Array.from({ length: Math.ceil(ids.length / IDS_A_MESSAGE) }, (_, index) =>
    ids.slice(index * IDS_A_MESSAGE, (index + 1) * IDS_A_MESSAGE),
  );
}

export function outcomeOf(answer: CallOutcome): RevocationReceipt["outcome"] {
  if (answer.ok) return "kept";
  return answer.error === "too_large" ? "full" : "unreached";
}

export function describeFull({ nodes }: Plan, node: string): string {
  const slots = revocationSlots(findNamed(nodes, node)?.platform ?? {});
  return `Node ${node} has no room for more than ${slots} revoked tokens, so it still takes the newest. \`ambience keys rotate\` ends every token.`;
}
