import { LiveNode, WebSocketLinks } from "@ambience/wasm-node";
import { WebSocket } from "ws";
import { formatAddress } from "../address.ts";
import { kindOf, neighboursOf } from "../wiring.ts";
import type { Endpoint, FromNode, NodeSetup, Peer } from "./messages.ts";
import { UdpLink } from "./udp-link.ts";
import { listenForWebSockets, maxFrameBytes } from "./websocket-listener.ts";

const listenFaults: Record<string, string> = {
  EADDRINUSE: "another program is using it",
  EADDRNOTAVAIL: "it is not an address of this machine",
  EACCES: "this user may not use that port",
};

/** A wasm node with its sockets. Its serial lines and its owner are reached through `tell`. */
export class LinkedNode {
  readonly #setup: NodeSetup;
  readonly #tell: (message: FromNode) => void;
  readonly #udp = new Map<string, UdpLink>();
  readonly #webSockets = new WebSocketLinks((...frame) => this.receiveFrame(...frame));
  #node: LiveNode | undefined;
  /** Frames on these networks are dropped, in both directions. */
  cut: string[] = [];

  constructor(setup: NodeSetup, tell: (message: FromNode) => void) {
    this.#setup = setup;
    this.#tell = tell;
  }

  /** With the ports that were assigned, once `listen` has resolved. */
  get endpoints(): Endpoint[] {
    return this.#setup.endpoints;
  }

  async listen(): Promise<void> {
    for (const endpoint of this.endpoints) {
      endpoint.address.port = await this.#open(endpoint).catch((error) => {
        const where = `${formatAddress(endpoint.address)} for '${endpoint.network}'`;
        throw new Error(`it cannot listen at ${where}: ${listenFaults[error.code] ?? error}`);
      });
    }
  }

  async boot(peers: Peer[]): Promise<void> {
    for (const peer of peers) {
      if ("url" in peer) {
        const connect = () => new WebSocket(peer.url, { maxPayload: maxFrameBytes });
        this.#webSockets.dial(peer.network, peer.node, connect);
      } else {
        this.#udp.get(peer.network)?.addNeighbour(peer.node, peer.address);
      }
    }
    this.#node = await LiveNode.start({
      plan: this.#setup.plan,
      image: this.#setup.image,
      sendFrame: (...frame) => this.#sendFrame(...frame),
      sendOwner: (message) => this.#tell({ type: "owner", message }),
    });
  }

  receiveOwner(message: Uint8Array): void {
    this.#node?.receiveOwner(message);
  }

  receiveFrame(network: string, neighbour: string, frame: Uint8Array): void {
    if (!this.cut.includes(network)) this.#node?.receiveFrame(network, neighbour, frame);
  }

  #sendFrame(network: string, neighbour: string, frame: Uint8Array): void {
    if (this.cut.includes(network)) return;
    const kind = kindOf(this.#setup.plan, network);
    if (kind === "websocket") this.#webSockets.send(network, neighbour, frame);
    else if (kind === "udp") this.#udp.get(network)?.send(neighbour, frame);
    else if (kind === "serial") this.#tell({ type: "serial", network, frame });
  }

  #open({ network, kind, address }: Endpoint): Promise<number> {
    if (kind === "udp") {
      const link = new UdpLink((neighbour, frame) => this.receiveFrame(network, neighbour, frame));
      this.#udp.set(network, link);
      return link.listen(address);
    }
    const { plan, node, admission } = this.#setup;
    const callers = neighboursOf(plan, node, network).map(({ name }) => name);
    return listenForWebSockets(address, admission, callers, (caller, socket) =>
      this.#webSockets.accept(network, caller, socket),
    );
  }
}
