import { formatAddress } from "@ambience/manifest-model";
import { type Links, WebSocketLink } from "@ambience/wasm-node";
import { WebSocket } from "ws";
import { neighboursOf } from "../wiring.ts";
import { listenAtEach } from "./listening.ts";
import type { Admission, Endpoint, NodeSetup, Peer } from "./messages.ts";
import { UdpLink } from "./udp-link.ts";
import { listenForWebSockets, maxFrameBytes } from "./websocket-listener.ts";

type Wanted = Pick<NodeSetup, "plan" | "endpoints">;

/** A node's end of one `udp` or `websocket` network. */
interface End {
  link: UdpLink | WebSocketLink;
  /** Where it listens. Absent if it only dials. */
  at?: string;
  /** Those that it may hear from, with how each is reached if it is this node that reaches out. */
  neighbours: Map<string, string | undefined>;
  stopListening?(): void;
}

const placeOf = ({ kind, address }: Endpoint) => `${kind} ${formatAddress(address)}`;

/** A node's sockets. Those that a new plan has too stay open, and the others open or close. */
export class Sockets {
  readonly #node: string;
  readonly #admission: Admission;
  readonly #links: Links;
  readonly #ends = new Map<string, End>();

  constructor({ node, admission }: NodeSetup, links: Links) {
    this.#node = node;
    this.#admission = admission;
    this.#links = links;
  }

  /** Opens what is lacking, and writes into each endpoint the port that it got. */
  async listen({ plan, endpoints }: Wanted): Promise<void> {
    await listenAtEach(endpoints, async (endpoint) => {
      const isOpen = this.#ends.get(endpoint.network)?.at === placeOf(endpoint);
      return isOpen ? endpoint.address.port : this.#listenAt(endpoint);
    });
    for (const [network, { neighbours }] of this.#ends) {
      for (const { name } of neighboursOf(plan, this.#node, network)) {
        neighbours.set(name, neighbours.get(name));
      }
    }
  }

  meet(peers: Peer[]): void {
    for (const peer of peers) {
      const { network, node } = peer;
      const end =
        this.#ends.get(network) ?? ("url" in peer ? this.#addDialler(network) : undefined);
      const way = JSON.stringify(peer);
      if (!end || end.neighbours.get(node) === way) continue;
      end.neighbours.set(node, way);
      const { link } = end;
      if (link instanceof WebSocketLink && "url" in peer) {
        link.dial(node, () => new WebSocket(peer.url, { maxPayload: maxFrameBytes }));
      } else if (link instanceof UdpLink && "address" in peer) {
        link.removeNeighbour(node);
        if (peer.isBoard) link.addBoard(node, peer.address, { network, node: this.#node });
        else link.addNeighbour(node, peer.address);
      }
    }
  }

  /** Leaves the networks that the plan does not have the node on, and forgets who has left the others. */
  keepOnly({ plan }: Wanted): void {
    const { links = [] } = plan.nodes.find(({ name }) => name === this.#node) ?? {};
    for (const [network, { link, neighbours }] of this.#ends) {
      if (!links.some((each) => each.network === network)) {
        this.#close(network);
        continue;
      }
      const staying = neighboursOf(plan, this.#node, network).map(({ name }) => name);
      for (const name of neighbours.keys()) {
        if (staying.includes(name)) continue;
        neighbours.delete(name);
        link.removeNeighbour(name);
      }
    }
  }

  #close(network: string): void {
    const end = this.#ends.get(network);
    if (!end) return;
    this.#ends.delete(network);
    end.stopListening?.();
    this.#links.remove(network);
  }

  #addDialler(network: string): End & { link: WebSocketLink } {
    const link = this.#links.add(network, (receive) => new WebSocketLink(receive));
    const end = { link, neighbours: new Map() };
    this.#ends.set(network, end);
    return end;
  }

  async #listenAt(endpoint: Endpoint): Promise<number> {
    const { network, kind, address } = endpoint;
    this.#close(network);
    const { end, port } = await (kind === "udp" ? this.#bind(endpoint) : this.#accept(endpoint));
    end.at = placeOf({ ...endpoint, address: { ...address, port } });
    return port;
  }

  async #bind({ network, address }: Endpoint): Promise<{ end: End; port: number }> {
    const link = this.#links.add(network, (receive) => new UdpLink(receive));
    const end = { link, neighbours: new Map() };
    this.#ends.set(network, end);
    return { end, port: await link.listen(address) };
  }

  async #accept({ network, address }: Endpoint): Promise<{ end: End; port: number }> {
    const end = this.#addDialler(network);
    const { port, close } = await listenForWebSockets(
      address,
      this.#admission,
      () => [...end.neighbours.keys()],
      (caller, socket) => end.link.accept(caller, socket),
    );
    end.stopListening = close;
    return { end, port };
  }
}
