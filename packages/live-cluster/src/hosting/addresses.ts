import { createHash } from "node:crypto";
import {
  type Address,
  isLoopback,
  isVm,
  lanAddressOf,
  loopback,
  type Plan,
  type PlannedNode,
  parseAddress,
} from "@ambience/manifest-model";
import { cardsOf } from "../ethernet/cards.ts";
import type { Admission, Endpoint, Peer } from "../process/messages.ts";
import { linkUrl } from "../process/websocket-listener.ts";
import { addressOn, dials, kindOf, listeningLinks, neighboursOf } from "../wiring.ts";

/** Below those that the system hands out. */
const derivedPorts = { first: 20_000, count: 12_000 };

export interface AddressOptions {
  /** Whoever has the same one derives the same addresses. */
  salt: string;
  admission: Admission;
  /** Nodes of other machines are among the neighbours. */
  isInField: boolean;
  isEmulated(plan: Plan, board: PlannedNode): boolean;
}

/** Where each node is reached. What the manifest leaves out derives from names, unless it is noted. */
export class Addresses {
  readonly #options: AddressOptions;
  readonly #noted = new Map<string, Address>();

  constructor(options: AddressOptions) {
    this.#options = options;
  }

  /** The system has picked this one. It holds until the manifest gives the link another. */
  note(node: PlannedNode, network: string, address: Address): void {
    this.#noted.set(keyOf(node, network), address);
  }

  /** The node's own sockets. With `picksPorts`, a port that is left out is 0. */
  endpointsOf(plan: Plan, node: PlannedNode, picksPorts: boolean): Endpoint[] {
    return listeningLinks(plan, node).flatMap(({ network, kind, address: written }) => {
      const address = picksPorts ? parseAddress(written) : this.of(plan, node, network);
      return address ? [{ network, kind, address: { ...address } }] : [];
    });
  }

  /** That of the node's socket, of the socket that stands in for its card, or of a real card. */
  of(plan: Plan, node: PlannedNode, network: string): Address | undefined {
    const noted = this.#noted.get(keyOf(node, network));
    if (noted) return noted;
    const written = addressOn(node, network);
    if (!cardsOf(plan, node).includes(network)) {
      const listens = listeningLinks(plan, node).some((link) => link.network === network);
      return listens ? this.#completed(node, network, written) : undefined;
    }
    if (this.isReal(plan, node)) return lanAddressOf(node, network);
    // What is written for an emulated card is its address on the emulated wire.
    if (!isVm(node) || !this.#options.isInField) return this.#completed(node, network, undefined);
    const isOnLan = !isLoopback(parseAddress(written)?.host ?? loopback);
    return isOnLan ? lanAddressOf(node, network) : this.#completed(node, network, written);
  }

  /** Of a node that has a card. */
  isReal(plan: Plan, node: PlannedNode): boolean {
    return !isVm(node) && !this.#options.isEmulated(plan, node);
  }

  /** Where a node sends its datagrams, and which WebSockets it opens. */
  peersOf(plan: Plan, node: PlannedNode): Peer[] {
    return node.links.flatMap(({ network }) =>
      neighboursOf(plan, node.name, network).flatMap((neighbour): Peer[] => {
        const address = this.of(plan, neighbour, network);
        if (!address) return [];
        const peer = { network, node: neighbour.name };
        if (cardsOf(plan, neighbour).includes(network)) {
          return [{ ...peer, address, isBoard: true }];
        }
        if (kindOf(plan, network) === "udp") return [{ ...peer, address }];
        const url = linkUrl(address, this.#options.admission, node.name);
        return dials(node, neighbour) ? [{ ...peer, url }] : [];
      }),
    );
  }

  #completed(node: PlannedNode, network: string, written: string | undefined): Address | undefined {
    const address = parseAddress(written);
    if (address?.port !== 0) return address;
    const hash = createHash("sha256")
      .update(`${this.#options.salt} ${node.name} ${network}`)
      .digest();
    const port = derivedPorts.first + (hash.readUInt32LE(0) % derivedPorts.count);
    // Linux has all of 127/8 on loopback, which makes a clash as good as impossible.
    if (written !== undefined || process.platform !== "linux") return { ...address, port };
    const parts = [...hash.subarray(4, 7)].map((byte) => 1 + (byte % 254));
    return { host: [127, ...parts].join("."), port };
  }
}

const keyOf = (node: PlannedNode, network: string) =>
  `${node.name} ${network} ${addressOn(node, network)}`;
