import type { Plan, PlannedNode } from "@ambience/manifest-model";
import type { HostListener } from "../hosting/host.ts";
import { deviceOf, kindOf, linesOf, neighboursOf, xbeeOfBoard } from "../wiring.ts";
import { byteStreamOf } from "./byte-stream.ts";
import { openSerialDevice } from "./serial-device.ts";
import { XBeeAir, type XBeeModule } from "./xbee-air.ts";

type Deliver = (node: string, network: string, bytes: Uint8Array) => void;
/** What a node's line leads to. */
type FarEnd = Pick<XBeeModule, "fromHost"> &
  Partial<Pick<XBeeModule, "reset">> & { close?(): void };

/** What lies between nodes' byte streams: cables, modelled XBee modules, and real devices. */
export class Wires {
  readonly #deliver: Deliver;
  readonly #ends = new Map<string, Map<string, FarEnd>>();
  readonly #airs = new Map<string, XBeeAir>();
  #cut: string[] = [];

  constructor(deliver: Deliver) {
    this.#deliver = deliver;
  }

  /** Throws if one of the node's devices cannot be opened. */
  plugIn(plan: Plan, node: PlannedNode, onLost: HostListener["onLost"]): void {
    const xbee = xbeeOfBoard(plan, node);
    const ends = new Map<string, FarEnd>();
    this.#ends.set(node.name, ends);
    for (const network of [...linesOf(plan, node), ...(xbee ? [xbee] : [])]) {
      ends.set(network, this.#farEnd(plan, node, network, onLost));
    }
  }

  unplug(node: string): void {
    for (const end of this.#ends.get(node)?.values() ?? []) end.close?.();
    this.#ends.delete(node);
  }

  carry(node: string, network: string, bytes: Uint8Array): void {
    this.#ends.get(node)?.get(network)?.fromHost(bytes);
  }

  setCut(networks: string[]): void {
    this.#cut = networks;
    for (const [network, air] of this.#airs) air.isCut = networks.includes(network);
  }

  /** A module shares its node's power. */
  resetModules(node: string): void {
    for (const end of this.#ends.get(node)?.values() ?? []) end.reset?.();
  }

  #farEnd(plan: Plan, node: PlannedNode, network: string, onLost: HostListener["onLost"]): FarEnd {
    const toNode = (bytes: Uint8Array) => this.#deliver(node.name, network, bytes);
    const path = deviceOf(plan, node, network);
    if (path !== undefined) {
      const device = byteStreamOf(
        openSerialDevice(path).on("close", () => onLost(`${path} has closed`)),
      );
      device.onBytes(toNode);
      return { fromHost: device.write, close: () => device.close() };
    }
    if (kindOf(plan, network) === "xbee") return this.#airOf(network).addModule(toNode);
    const [otherEnd] = neighboursOf(plan, node.name, network);
    return {
      fromHost: (bytes) => {
        if (otherEnd && !this.#cut.includes(network)) this.#deliver(otherEnd.name, network, bytes);
      },
    };
  }

  #airOf(network: string): XBeeAir {
    const air = this.#airs.get(network) ?? new XBeeAir();
    air.isCut = this.#cut.includes(network);
    this.#airs.set(network, air);
    return air;
  }
}
