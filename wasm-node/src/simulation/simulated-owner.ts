import type { Keyring } from "@ambience/caplets";
import type { NodeMetrics } from "../metrics.ts";
import { metricsMessage } from "../owner/commands.ts";
import { Owner, type OwnerOptions } from "../owner/owner.ts";
import { batchesFor, describeFull, outcomeOf, type Revocation } from "../owner/revocations.ts";
import { OwnerSeals } from "../owner/seals.ts";
import type { NodeTarget } from "../replacement.ts";
import type { SimulatedNode } from "./simulated-node.ts";
import type { Timeline } from "./timeline.ts";

interface SimulatedOwnerOptions extends Omit<OwnerOptions, "send"> {
  keyring: Keyring;
  timeline: Timeline;
  nodeNamed(name: string): SimulatedNode | undefined;
}

/** The owner of simulated nodes, with a sealed channel to each that takes no time. */
export class SimulatedOwner extends Owner {
  readonly #options: SimulatedOwnerOptions;
  readonly #seals: OwnerSeals;
  readonly #revoked: Revocation[] = [];

  constructor(options: SimulatedOwnerOptions) {
    const { keyring, timeline, nodeNamed } = options;
    const seals = new OwnerSeals({ ownerKey: (node) => keyring.ownerKey(node), sender: 1 });
    const send = (node: string, message: Uint8Array) =>
      timeline.at(timeline.now, () =>
        nodeNamed(node)?.receiveOwner(() => seals.seal(node, message)),
      );
    super({ ...options, send }, () => timeline.now);
    this.#options = options;
    this.#seals = seals;
  }

  hear(node: string, packet: Uint8Array): void {
    const opened = this.#seals.open(node, packet);
    if (opened) this.receive(node, opened);
  }

  /** Undefined if the node is down. Asking changes nothing in the run. */
  inspectMetrics(node: string): NodeMetrics | undefined {
    const question = this.#seals.seal(node, metricsMessage(0));
    const answers = this.#options.nodeNamed(node)?.inspect(question) ?? [];
    const messages = answers.flatMap((answer) => this.#seals.peek(node, answer) ?? []);
    for (const message of messages) this.receive(node, { message, isGenuine: true });
    return messages.length > 0 ? this.metricsOf(node) : undefined;
  }

  revokeEverywhere(revocation: Revocation): void {
    this.#revoked.push(revocation);
    for (const name of this.view.nodes) {
      for (const ids of batchesFor(this.view.planOf(name), name, [revocation])) {
        this.#tellRevoked(name, ids);
      }
    }
  }

  /** A token stays revoked wherever its instance goes. */
  override follow(node: string, target: NodeTarget): void {
    super.follow(node, target);
    for (const ids of batchesFor(target.plan, node, this.#revoked)) this.#tellRevoked(node, ids);
  }

  #tellRevoked(node: string, ids: Uint8Array[]): void {
    const { timeline, onEvent } = this.#options;
    if (!this.view.nodes.includes(node)) return;
    this.revoke(node, ids, (answer) => {
      const outcome = outcomeOf(answer);
      // It went down before it heard. The owner holds the next try until it is up.
      if (outcome === "unreached") timeline.at(timeline.now, () => this.#tellRevoked(node, ids));
      if (outcome !== "full") return;
      const text = describeFull(this.view.planOf(node), node);
      onEvent?.({ type: "log", node, micros: timeline.now, instance: node, text });
    });
  }
}
