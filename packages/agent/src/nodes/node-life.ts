import type { HostedNodes, NodeVersion } from "@ambience/live-cluster";
import { isBoard, type Plan, updaterOf } from "@ambience/manifest-model";
import {
  type CallOutcome,
  type CallRequest,
  type GroupMetrics,
  LiveOwner,
  type NodeEvent,
} from "@ambience/wasm-node";
import { pause } from "../pacing.ts";
import type { NodeOrder } from "../protocol/index.ts";

/** A board that is asked faster than it answers falls ever further behind, and its link with it. */
const boardPace = { repeatMillis: 3000, probeMillis: 5000 };
const hostPace = { repeatMillis: undefined, probeMillis: 1000 };

const lastAnswerMillis = 2000;

type Heard = { identity: string; groups: GroupMetrics[] };

/** The agent as the owner of one node, from when the node is started until it is lost or stopped. */
export class NodeLife {
  readonly owner: LiveOwner;
  /** How often the node should be asked how it is. */
  readonly probeMillis: number;
  readonly #node: string;
  readonly #end = new AbortController();
  #plan: Plan;
  #probing: Promise<Heard | undefined> | undefined;
  #identity: string | undefined;
  #ownerKey: Uint8Array | undefined;

  constructor(
    node: string,
    first: NodeVersion,
    hosts: HostedNodes,
    onEvent: (event: NodeEvent) => void,
  ) {
    this.#node = node;
    this.#plan = first.plan;
    const pace = first.plan.nodes.some((each) => each.name === node && isBoard(each))
      ? boardPace
      : hostPace;
    this.probeMillis = pace.probeMillis;
    this.owner = new LiveOwner({
      repeatMilliseconds: pace.repeatMillis,
      plan: first.plan,
      ownerKey: () => this.#ownerKey,
      send: (to, packet) => to === node && hosts.sendOwner(node, packet),
      onEvent,
    });
  }

  /** Aborts with an error that says how it ended. */
  get ended(): AbortSignal {
    return this.#end.signal;
  }

  /** For before the node is given this version. */
  follow(version: NodeVersion, { ownerKey, identity }: NodeOrder): void {
    this.#identity = identity;
    this.#plan = version.plan;
    this.#ownerKey = Buffer.from(ownerKey, "hex");
    this.owner.follow(this.#node, version);
    for (const { name } of version.plan.nodes) if (name !== this.#node) this.owner.remove(name);
  }

  /** Undefined unless the call enters at this node, as one to the updater of a board behind it does. */
  call(request: CallRequest): Promise<CallOutcome> | undefined {
    const start = request.as ?? request.instance;
    const { instances, nodes } = this.#plan;
    const isHere = instances.some(({ name, node }) => name === start && node === this.#node);
    const isBehind = nodes.some(
      ({ name, updates }) => updates?.via === this.#node && updaterOf(name) === start,
    );
    return isHere || isBehind ? this.owner.call(request) : undefined;
  }

  /** How the node is, unless it has changed meanwhile. Rejects if it stays silent. */
  probe(): Promise<Heard | undefined> {
    this.#probing ??= this.#probeNow().finally(() => {
      this.#probing = undefined;
    });
    return this.#probing;
  }

  async #probeNow(): Promise<Heard | undefined> {
    const followed = this.#identity;
    const { identity, hasOurKeys } = await this.owner.status(this.#node);
    if (!hasOurKeys) throw new Error(`Node ${this.#node} does not have this project's keys.`);
    // Another image's groups are not those of the plan.
    const [metrics] = identity === followed ? await this.owner.metrics() : [];
    const isCurrent = followed === this.#identity && !this.ended.aborted;
    return isCurrent ? { identity, groups: metrics?.groups ?? [] } : undefined;
  }

  async drain(): Promise<void> {
    if (!(await this.owner.drain(this.#node))) return;
    // Its kernel is done before its host has written the last REST reply, but not by its next answer.
    const answered = this.owner.status(this.#node).catch(() => {});
    await Promise.race([answered, pause(lastAnswerMillis, this.ended)]);
  }

  end(why: string): void {
    this.#end.abort(new Error(why));
    this.owner.close();
  }
}
