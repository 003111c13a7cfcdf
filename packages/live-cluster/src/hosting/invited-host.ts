import { Links, SerialLink, WebSocketLink, XBeeLink } from "@ambience/wasm-node";
import { WebSocket } from "ws";
import type { NodeSetup, Peer } from "../process/messages.ts";
import { maxFrameBytes } from "../process/websocket-listener.ts";
import { kindOf, neighboursOf } from "../wiring.ts";
import type { HostListener, SocketHost } from "./host.ts";

/** A kernel that runs in someone else's tab, or in a sandbox. */
export interface RemoteKernel {
  receiveFrame(network: string, neighbour: string, frame: Uint8Array): void;
  receiveOwner(message: Uint8Array): void;
  restart(): void;
}

/**
 * The links of a `browser` node whose tab only joins. They stay here, as the URLs that admit a node
 * to its neighbours would let that tab dial as any other too.
 */
export class InvitedHost implements SocketHost {
  readonly endpoints = [];
  /** While there is none, the node is as one without power. */
  kernel: RemoteKernel | undefined;
  readonly #links = new Links((...frame) => this.kernel?.receiveFrame(...frame));
  readonly #lines = new Map<string, (bytes: Uint8Array) => void>();
  readonly #listener: HostListener;

  constructor(
    { plan, node, lines }: Pick<NodeSetup, "plan" | "node" | "lines">,
    listener: HostListener,
  ) {
    this.#listener = listener;
    for (const network of lines) {
      const neighbours = neighboursOf(plan, node, network).map(({ name }) => name);
      const mtu = plan.networks.find(({ name }) => name === network)?.mtu;
      const stream = {
        write: (bytes: Uint8Array) => listener.onBytes(network, bytes),
        onBytes: (receive: (bytes: Uint8Array) => void) => this.#lines.set(network, receive),
        close: () => this.#lines.delete(network),
      };
      this.#links.add(network, (receive) =>
        kindOf(plan, network) === "xbee"
          ? new XBeeLink(stream, node, neighbours, receive)
          : new SerialLink(stream, neighbours[0] ?? "", receive, mtu),
      );
    }
  }

  /** From the kernel. A frame for a network or a neighbour that the node lacks is dropped. */
  sendFrame(network: string, neighbour: string, frame: Uint8Array): void {
    // A neighbour hangs up on a larger one.
    if (frame.length <= maxFrameBytes) this.#links.send(network, neighbour, frame);
  }

  sendOwner(message: Uint8Array): void {
    this.#listener.onOwner(message);
  }

  async listen(): Promise<void> {}

  async boot(peers: Peer[]): Promise<void> {
    const dialled = peers.filter((peer) => "url" in peer);
    for (const network of new Set(dialled.map((peer) => peer.network))) {
      const link = this.#links.add(network, (receive) => new WebSocketLink(receive));
      for (const { node, url } of dialled.filter((peer) => peer.network === network)) {
        link.dial(node, () => new WebSocket(url, { maxPayload: maxFrameBytes }));
      }
    }
  }

  async setCut(networks: string[]): Promise<void> {
    this.#links.cut = networks;
  }

  receiveOwner(message: Uint8Array): void {
    this.kernel?.receiveOwner(message);
  }

  receiveBytes(network: string, bytes: Uint8Array): void {
    this.#lines.get(network)?.(bytes);
  }

  async restart(): Promise<void> {
    this.kernel?.restart();
  }

  async stop(): Promise<void> {
    this.#links.close();
  }
}
