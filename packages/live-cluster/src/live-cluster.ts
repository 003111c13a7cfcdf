import { Turns } from "@ambience/basics";
import type { Keyring } from "@ambience/caplets";
import {
  type CallOutcome,
  type CallRequest,
  type Cluster,
  LiveOwner,
  type NodeEvent,
  type NodeMetrics,
  type OwnerOptions,
  type Revocation,
  type RevocationReceipt,
} from "@ambience/wasm-node";
import type { EmulatedBoard } from "./board/emulated-board.ts";
import type { NodeVersion } from "./hosting/host.ts";
import { HostedNodes } from "./hosting/hosted-nodes.ts";
import type { HostingOptions } from "./hosting/hosting.ts";
import type { ServedExport } from "./rest/export-server.ts";

export interface LiveClusterOptions extends Omit<HostingOptions, "browser" | "onOwner"> {
  /** The one that the images were built with. */
  keyring: Pick<Keyring, "ownerKey">;
  onEvent?: (event: NodeEvent) => void;
  /** Asks for `call` and `span` events from the start. */
  trace?: boolean;
  payloadLimit?: OwnerOptions["payloadLimit"];
  /** Stops the cluster, at any stage. */
  signal?: AbortSignal;
}

/** Every node of a plan running for real, tabs included, with this process as their owner. */
export class LiveCluster implements Cluster {
  readonly #nodes: HostedNodes;
  readonly #owner: LiveOwner;
  readonly #turns = new Map<string, Turns>();

  /** Resolves once every node answers. */
  static async start(options: LiveClusterOptions): Promise<LiveCluster> {
    options.signal?.throwIfAborted();
    const cluster = new LiveCluster(options);
    try {
      await cluster.#nodes.start();
      const answers = options.plan.nodes.map(({ name }) => cluster.#owner.status(name));
      await cluster.#whileWhole(Promise.all(answers));
      return cluster;
    } catch (error) {
      await cluster.stop();
      options.signal?.throwIfAborted();
      throw error;
    }
  }

  private constructor(options: LiveClusterOptions) {
    const { keyring, onEvent, trace, payloadLimit, signal, ...hosting } = options;
    const send = (node: string, message: Uint8Array) => this.#nodes.sendOwner(node, message);
    this.#owner = new LiveOwner({
      plan: hosting.plan,
      images: hosting.images,
      ownerKey: (node) => keyring.ownerKey(node),
      send,
      onEvent,
      trace,
      payloadLimit,
    });
    this.#nodes = new HostedNodes({
      ...hosting,
      onOwner: (node, message) => this.#owner.receive(node, message),
    });
    this.ended.addEventListener("abort", () => this.#owner.close());
    signal?.addEventListener("abort", () => void this.stop(), { signal: this.ended });
  }

  /** Aborts on `stop`, or when a node's process is lost. Its reason says which. */
  get ended(): AbortSignal {
    return this.#nodes.signal;
  }

  get exports(): ServedExport[] {
    return this.#nodes.exports;
  }

  call(request: CallRequest): Promise<CallOutcome> {
    return this.#whileWhole(this.#owner.call(request));
  }

  wait(micros: number): Promise<void> {
    return this.#whileWhole(this.#owner.wait(micros));
  }

  cut(network: string): Promise<void> {
    return this.#whileWhole(this.#nodes.setCut(network, true));
  }

  heal(network: string): Promise<void> {
    return this.#whileWhole(this.#nodes.setCut(network, false));
  }

  restart(node: string): Promise<void> {
    return this.#whileWhole(this.#owner.restarted(node, () => this.#nodes.restart(node)));
  }

  /**
   * Has the node run this image, as gently as its platform allows, and adds it if it is not here.
   * An emulated board is flashed anew. Resolves once the node announces `identity`.
   */
  replace(node: string, next: NodeVersion & { identity: string }): Promise<void> {
    return this.#inTurn(node, async () => {
      this.#owner.follow(node, next);
      this.#owner.plugIn(node);
      await this.#nodes.replace(node, {
        ...next,
        drain: async () => void (await this.#owner.drain(node)),
      });
      await this.#owner.running(node, next.identity);
    });
  }

  /** For a board that has come by the image through the mesh. */
  follow(node: string, version: NodeVersion): void {
    this.#owner.follow(node, version);
    this.#nodes.follow(node, version);
  }

  /** Lets the node finish its calls, and stops it. */
  remove(node: string): Promise<void> {
    return this.#inTurn(node, async () => {
      if (!this.#nodes.has(node)) return;
      await this.#owner.drain(node);
      await this.#nodes.remove(node);
      this.#owner.remove(node);
    });
  }

  crash(group: string): Promise<void> {
    return this.#whileWhole(this.#owner.crash(group));
  }

  /** Takes the project's whole list. A node that is away is told when it is back. */
  keepRevoked(revoked: readonly Revocation[]): Promise<RevocationReceipt[]> {
    return this.#whileWhole(this.#owner.keepRevoked(revoked));
  }

  startTracing(): Promise<void> {
    return this.#whileWhole(this.#owner.startTracing());
  }

  metrics(): Promise<NodeMetrics[]> {
    return this.#whileWhole(this.#owner.metrics());
  }

  /** Of the image that the node runs. A board on a serial port runs whatever it was last given. */
  async identityOf(node: string): Promise<string> {
    return (await this.#whileWhole(this.#owner.status(node))).identity;
  }

  emulatorOf(node: string): EmulatedBoard | undefined {
    return this.#nodes.emulatorOf(node);
  }

  stop(): Promise<void> {
    return this.#nodes.stop();
  }

  #inTurn(node: string, change: () => Promise<void>): Promise<void> {
    const turns = this.#turns.get(node) ?? new Turns();
    this.#turns.set(node, turns);
    return this.#whileWhole(turns.take(change));
  }

  /** A lost process must not pass for a service's `crashed`, which a scenario may expect. */
  #whileWhole<T>(work: Promise<T>): Promise<T> {
    return work.finally(() => this.ended.throwIfAborted());
  }
}
