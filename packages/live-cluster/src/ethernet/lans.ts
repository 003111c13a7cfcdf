import type { Duplex } from "node:stream";
import { formatAddress, lanAddressOf, loopback, type Plan } from "@ambience/manifest-model";
import type { EmulatedBoard } from "../board/emulated-board.ts";
import type { Addresses } from "../hosting/addresses.ts";
import type { Placed } from "../hosting/residents.ts";
import { cannotListen } from "../process/listening.ts";
import { withDeadline } from "../waiting.ts";
import { cableOf } from "./cable.ts";
import { cardsOf } from "./cards.ts";
import { Gateway } from "./gateway.ts";

const joinSeconds = 60;
const qemuLengthBytes = 4;

/** The cards' side of a cluster's udp networks: a gateway for each that has emulated ones. */
export class Lans {
  readonly #addresses: Addresses;
  readonly #signal: AbortSignal;
  /** By network. */
  readonly #gateways = new Map<string, Gateway>();
  #cut: string[] = [];

  /** `signal` closes it. */
  constructor(addresses: Addresses, signal: AbortSignal) {
    this.#addresses = addresses;
    this.#signal = signal;
  }

  /** Opens a socket to stand in for each of an emulated node's cards. */
  async add({ plan, node }: Placed, picksPorts: boolean): Promise<void> {
    await this.remove(node.name);
    for (const network of cardsOf(plan, node)) {
      const written = lanAddressOf(node, network);
      const wanted = picksPorts
        ? { host: loopback, port: 0 }
        : this.#addresses.of(plan, node, network);
      if (!written || !wanted) continue;
      const standIn = await this.#gatewayOn(network, plan)
        .add(node.name, written, wanted)
        .catch((error) => {
          this.#signal.throwIfAborted();
          const { message } = cannotListen(`${formatAddress(wanted)} for '${network}'`, error);
          throw new Error(`Node ${node.name} failed: ${message}.`);
        });
      this.#addresses.note(node, network, standIn);
    }
  }

  async remove(node: string): Promise<void> {
    await Promise.all(this.#gatewaysOf(node).map((gateway) => gateway.remove(node)));
  }

  /** Lets datagrams pass between the cards here and the plan's other nodes. */
  meet(plan: Plan): void {
    for (const [network, gateway] of this.#gateways) {
      for (const node of plan.nodes) {
        const hasCard = cardsOf(plan, node).includes(network);
        if (hasCard && this.#addresses.isReal(plan, node)) continue;
        const address = this.#addresses.of(plan, node, network);
        if (address) gateway.addHost(address, hasCard);
      }
    }
  }

  async plugInBoard(node: string, board: EmulatedBoard): Promise<void> {
    for (const gateway of this.#gatewaysOf(node)) gateway.plugIn(node, await cableOf(board));
  }

  /** `cable` is the other end of QEMU's `-netdev socket`. */
  plugInVm(node: string, network: string, cable: Duplex): void {
    this.#gateways.get(network)?.plugIn(node, cable, qemuLengthBytes);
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

  setCut(networks: string[]): void {
    this.#cut = networks;
    for (const [network, gateway] of this.#gateways) gateway.isCut = networks.includes(network);
  }

  #gatewayOn(network: string, plan: Plan): Gateway {
    const written = plan.nodes.flatMap((node) => lanAddressOf(node, network)?.host ?? []);
    const gateway = this.#gateways.get(network) ?? new Gateway(written, this.#signal);
    gateway.isCut = this.#cut.includes(network);
    this.#gateways.set(network, gateway);
    return gateway;
  }

  #gatewaysOf(node: string): Gateway[] {
    return [...this.#gateways.values()].filter((gateway) => gateway.has(node));
  }
}
