import { groupBy } from "@ambience/basics";
import type { Plan } from "@ambience/manifest-model";
import type { LiveEvent, LiveRequest, LiveStart } from "@ambience/studio-api";
import { BrowserWiring, Links, LiveNode, WebSocketLink } from "@ambience/wasm-node";
import { fromBase64, toBase64 } from "../base64.ts";
import { memories } from "../memories.ts";
import type { PortBytes, PortNews } from "../port-traffic.ts";

interface Surroundings {
  /** To the page, which holds the serial ports. */
  ports: MessagePort;
  toServer(request: LiveRequest): void;
  toOwner(node: string, message: Uint8Array): void;
  onBoard(node: string, isConnected: boolean): void;
}

/** The part of a live cluster that is in this tab: its own node, and what is on its serial ports. */
export class TabSide {
  readonly #surroundings: Surroundings;
  readonly #links = new Links((...frame) => this.#own?.node.receiveFrame(...frame));
  #start: LiveStart | undefined;
  #wiring: BrowserWiring | undefined;
  #own: { name: string; node: LiveNode } | undefined;
  #hasStopped = false;

  constructor(surroundings: Surroundings) {
    this.#surroundings = surroundings;
  }

  get isWired(): boolean {
    return this.#wiring !== undefined;
  }

  /** The tab's node, once it has booted. */
  get own() {
    return this.#own;
  }

  wire(side: LiveStart): void {
    const { ports, toServer, toOwner } = this.#surroundings;
    this.#start = side;
    this.#wiring = new BrowserWiring({
      side,
      links: this.#links,
      toPort: (plug, bytes) =>
        ports.postMessage({ type: "bytes", plug, bytes } satisfies PortBytes),
      toServer: (node, network, bytes) =>
        toServer({ type: "line", node, network, data: toBase64(bytes) }),
      frameToServer: (network, neighbour, frame) =>
        toServer({ type: "frame", network, neighbour, data: toBase64(frame) }),
      onOwner: toOwner,
    });
    ports.onmessage = ({ data }) => this.#notePort(data);
  }

  /** Starts the tab's node, if it has one, and dials its neighbours. */
  async boot(plan: Plan, images: ReadonlyMap<string, Uint8Array>): Promise<void> {
    const { tab: name = "", peers = [] } = this.#start ?? {};
    const image = images.get(name);
    if (!image) return;
    const node = await LiveNode.start({
      plan,
      image,
      memories,
      sendFrame: (...frame) => this.#links.send(...frame),
      sendOwner: (message) => this.#surroundings.toOwner(name, message),
    });
    if (this.#hasStopped) return node.stop();
    this.#own = { name, node };
    for (const [network, neighbours] of groupBy(peers, (peer) => peer.network)) {
      const link = this.#links.add(network, (receive) => new WebSocketLink(receive));
      for (const { node, url } of neighbours) link.dial(node, () => new WebSocket(url));
    }
  }

  /** Takes a message of the owner's to its node: the tab's, one on a port, or one of the server's. */
  fromOwner(node: string, message: Uint8Array): void {
    // Until the cluster has started, it is not known whose each node is. The owner asks again.
    if (!this.#start) return;
    if (node === this.#start.tab) this.#own?.node.receiveOwner(message);
    else if (this.#start.plugged.includes(node)) this.#wiring?.sendOwner(node, message);
    else this.#surroundings.toServer({ type: "owner", node, data: toBase64(message) });
  }

  fromServer(event: Extract<LiveEvent, { type: "line" | "frame" }>): void {
    const bytes = fromBase64(event.data);
    if (event.type === "line") this.#wiring?.deliver(event.node, event.network, bytes);
    else this.#wiring?.deliverFrame(event.network, event.neighbour, bytes);
  }

  /** Takes all the networks that are cut. */
  noteCut(networks: string[]): void {
    this.#links.cut = networks;
  }

  stop(): void {
    this.#hasStopped = true;
    this.#surroundings.ports.close();
    this.#links.close();
    this.#own?.node.stop();
  }

  #notePort(news: PortNews): void {
    const { node, network } = news.plug;
    if (news.type === "bytes") this.#wiring?.fromPort(news.plug, news.bytes);
    else if (network === undefined) this.#surroundings.onBoard(node, news.type === "connected");
    else if (news.type === "connected") this.#wiring?.plugInModule(network);
  }
}
