import { revokedOn } from "@ambience/manifest-model";
import type { CallOutcome } from "../cluster.ts";
import type { Owner, OwnerOptions } from "../owner/owner.ts";
import {
  batchesFor,
  describeFull,
  outcomeOf,
  type Revocation,
  type RevocationReceipt,
} from "../owner/revocations.ts";

const TRIES = 3;

type Revoke = (node: string, ids: Uint8Array[]) => Promise<CallOutcome>;

/** Tells live nodes which tokens to refuse. */
export class Revoker {
  readonly #owner: Owner;
  readonly #revoke: Revoke;
  readonly #onEvent: OwnerOptions["onEvent"];
  #revoked: readonly Revocation[] = [];

  constructor(owner: Owner, revoke: Revoke, onEvent: OwnerOptions["onEvent"]) {
    this.#owner = owner;
    this.#revoke = revoke;
    this.#onEvent = onEvent;
  }

  /** Takes the project's list, and tells the nodes that it concerns. */
  async keep(revoked: readonly Revocation[]): Promise<RevocationReceipt[]> {
    this.#revoked = revoked;
    const { view } = this.#owner;
    const concerned = view.nodes.filter(
      (node) => revokedOn(view.planOf(node), node, revoked).length > 0,
    );
    return Promise.all(concerned.map(async (node) => ({ node, outcome: await this.tell(node) })));
  }

  async tell(node: string): Promise<RevocationReceipt["outcome"]> {
    const plan = this.#owner.view.planOf(node);
    for (const ids of batchesFor(plan, node, this.#revoked)) {
      const outcome = await this.#tellUntilHeard(node, ids);
      if (outcome === "full") {
        const micros = this.#owner.statusOf(node)?.micros ?? 0;
        const text = describeFull(plan, node);
        this.#onEvent?.({ type: "log", node, micros, instance: node, text });
      }
      if (outcome !== "kept") return outcome;
    }
    return "kept";
  }

  /** A serial line may lose the command or its answer, and a node minds no repeat. */
  async #tellUntilHeard(node: string, ids: Uint8Array[]): Promise<RevocationReceipt["outcome"]> {
    for (let tries = 1; this.#owner.statusOf(node); tries++) {
      const answer = await this.#revoke(node, ids).catch(() => undefined);
      if (!answer) break;
      const isLost = !answer.ok && answer.error === "timeout";
      if (!isLost || tries === TRIES) return outcomeOf(answer);
    }
    return "unreached";
  }
}
