import type { Duplex } from "node:stream";
import {
  type Address,
  drivenNetwork,
  lanAddressOf,
  largestBoardDatagram,
  type Plan,
  type PlannedNode,
} from "@ambience/manifest-model";
import type { EmulatedBoard } from "../board/emulated-board.ts";
import type { Endpoint } from "../process/messages.ts";
import { withDeadline } from "../waiting.ts";
import { isBoard, isVm } from "../wiring.ts";
import { cableOf } from "./cable.ts";
import { Gateway } from "./gateway.ts";

const joinSeconds = 60;
const qemuLengthBytes = 4;

/** The udp network that a board's image drives, if it has one. */
export function ethernetOf(plan: Plan, node: PlannedNode): string | undefined {
  const network = isBoard(node) ? drivenNetwork(plan, node, "udp") : undefined;
  return network && network.mtu <= largestBoardDatagram ? network.name : undefined;
}

/** The udp networks on which the node has a card of its own, and not a host's socket. */
export function cardsOf(plan: Plan, node: PlannedNode): string[] {
  if (isVm(node)) return node.links.map(({ network }) => network);
  const network = ethernetOf(plan, node);
  return network === undefined ? [] : [network];
}

/** The cards' side of a cluster's udp networks: a gateway for each that has emulated ones. */
export class Lans {
  readonly #plan: Plan;
  readonly #signal: AbortSignal;
  /** By network. */
  readonly #gateways = new Map<string, Gateway>();

  /** `signal` closes it. */
  constructor(plan: Plan, signal: AbortSignal) {
    this.#plan = plan;
    this.#signal = signal;
  }

  async listen(emulated: PlannedNode[]): Promise<void> {
    for (const { name: network } of this.#plan.networks) {
      const members = emulated.flatMap((node) => {
        const address = cardsOf(this.#plan, node).includes(network) && lanAddressOf(node, network);
        return address ? [[node.name, address] as const] : [];
      });
      if (members.length > 0) this.#gateways.set(network, new Gateway(new Map(members)));
    }
    await Promise.all([...this.#gateways.values()].map((gateway) => gateway.listen(this.#signal)));
  }

  async plugInBoard(node: string, board: EmulatedBoard): Promise<void> {
    for (const gateway of this.#gatewaysOf(node)) gateway.plugIn(node, await cableOf(board));
  }

  /** `cable` is the other end of QEMU's `-netdev socket`. */
  plugInVm(node: string, network: string, cable: Duplex): void {
    this.#gateways.get(network)?.plugIn(node, cable, qemuLengthBytes);
  }

  addHost(endpoints: readonly Endpoint[]): void {
    for (const { network, address } of endpoints) this.#gateways.get(network)?.addHost(address);
  }

  /** Where a host greets the node's card: at its gateway, or else on the real LAN. */
  addressOf(node: PlannedNode, network: string): Address | undefined {
    if (!cardsOf(this.#plan, node).includes(network)) return undefined;
    return this.#gateways.get(network)?.addressOf(node.name) ?? lanAddressOf(node, network);
  }

  /** Resolves once each emulated card of the node has its address. */
  async joined(node: string): Promise<void> {
    const joining = this.#gatewaysOf(node).map((gateway) => gateway.joined(node, this.#signal));
    const failure = () => `Node ${node} has not joined its udp network in ${joinSeconds} s.`;
    await withDeadline(Promise.all(joining), joinSeconds, failure).finally(() =>
      this.#signal.throwIfAborted(),
    );
  }

  /** For a node that is about to restart. */
  forget(node: string): void {
    for (const gateway of this.#gatewaysOf(node)) gateway.forget(node);
  }

  setCut(network: string, isCut: boolean): void {
    const gateway = this.#gateways.get(network);
    if (gateway) gateway.isCut = isCut;
  }

  #gatewaysOf(node: string): Gateway[] {
    return [...this.#gateways.values()].filter((gateway) => gateway.has(node));
  }
}
