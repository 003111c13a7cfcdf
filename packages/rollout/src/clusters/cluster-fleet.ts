// A fleet whose nodes are all at hand: those of a simulation, or of a live cluster.

import type { Cluster, NodeEvent, NodeTarget } from "@ambience/wasm-node";
import type { NodeImage } from "../build-rollout.ts";
import type { Crash, Fleet, NodeReport, Order } from "../rollout-types.ts";

/** What a fleet needs of a cluster. */
export interface Site extends Pick<Fleet, "now" | "wait"> {
  /** Has the node run that image, or with none stop. `done` rejects if it will not. */
  begin(
    node: string,
    next: (NodeTarget & { identity: string }) | undefined,
  ): Promise<{ done: Promise<unknown> }>;
  /** The latest that is known. It does not wait. */
  inspect(node: string): Pick<NodeReport, "heardAtMicros" | "identity" | "isUp"> | undefined;
  /** Leaves time alone. */
  call: Cluster["call"];
}

const KEPT_CRASHES = 16;

export class ClusterFleet implements Fleet {
  readonly #site: Site;
  readonly #images = new Map<string, Uint8Array>();
  readonly #taken = new Map<string, NonNullable<NodeReport["order"]>>();
  readonly #crashes = new Map<string, Crash[]>();

  constructor(site: Site) {
    this.#site = site;
  }

  /** Every image that an order may name must have been given here. */
  stock(images: readonly NodeImage[]): void {
    for (const { sha256, bytes } of images) this.#images.set(sha256, bytes.image);
  }

  /** It is to hear all of the cluster's events. */
  notice(event: NodeEvent): void {
    if (event.type !== "crashed") return;
    const { node, group, reason, source } = event;
    const crash = { group, reason, atMicros: this.now(), ...(source && { source }) };
    this.#crashes.set(node, [...(this.#crashes.get(node) ?? []), crash].slice(-KEPT_CRASHES));
  }

  /** Whether some node is still on its way. */
  get isBusy(): boolean {
    return [...this.#taken.values()].some(({ state }) => state === "working");
  }

  now(): number {
    return this.#site.now();
  }

  wait(micros: number): Promise<void> {
    return this.#site.wait(micros);
  }

  async tell({ id, node, target }: Order): Promise<void> {
    if (this.#taken.get(node)?.id === id) return;
    const image = target && this.#images.get(target.sha256);
    if (target && !image) throw new Error(`There is no image ${target.sha256}.`);
    const next = target && image && { plan: target.plan, identity: target.identity, image };
    const { done } = await this.#site.begin(node, next);
    const taken: NodeReport["order"] = { id, state: "working" };
    this.#taken.set(node, taken);
    done.then(
      () => Object.assign(taken, { state: "done" }),
      (error: Error) => Object.assign(taken, { state: "failed", reason: error.message }),
    );
  }

  async hear(node: string): Promise<NodeReport> {
    const order = this.#taken.get(node);
    return {
      ...(this.#site.inspect(node) ?? { heardAtMicros: -Infinity, isUp: false }),
      ...(order && { order: { ...order } }),
      crashes: this.#crashes.get(node) ?? [],
    };
  }
}
