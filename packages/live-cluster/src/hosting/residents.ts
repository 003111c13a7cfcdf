import { isLinux, type Plan, type PlannedNode } from "@ambience/manifest-model";
import { hostBoard, pluggedInBoard, withXBee } from "../board/board-host.ts";
import type { EmulatedBoard } from "../board/emulated-board.ts";
import type { Lans } from "../ethernet/lans.ts";
import { KeptFiles } from "../files/kept-files.ts";
import { LinuxHost } from "../linux/linux-host.ts";
import type { Admission, Endpoint } from "../process/messages.ts";
import { ProcessHost } from "../process/process-host.ts";
import { VmHost } from "../vm/vm-host.ts";
import type { Wires } from "../wires/wires.ts";
import { linesOf, xbeeOfBoard } from "../wiring.ts";
import type { Host, HostListener, SocketHost } from "./host.ts";
import type { HostingOptions } from "./hosting.ts";
import { InvitedHost } from "./invited-host.ts";

/** A node, as one plan has it. In the middle of a rollout each node has a plan of its own. */
export interface Placed {
  plan: Plan;
  node: PlannedNode;
}

export interface Resident extends Placed {
  host: Host;
  /** The same, if it is one. */
  sockets?: SocketHost;
}

interface Surroundings extends Pick<HostingOptions, "folder" | "browser" | "field" | "onOwner"> {
  admission: Admission;
  wires: Wires;
  lans: Lans;
  onLost(node: string, reason: string): void;
}

/** The nodes that have a host here. It makes the hosts, plugs in their lines, and takes them away. */
export class Residents {
  readonly #around: Surroundings;
  readonly #residents = new Map<string, Resident>();
  /** Only a node's latest listener is heard. */
  readonly #listeners = new Map<string, HostListener>();
  readonly #kept = new Map<string, KeptFiles>();

  constructor(surroundings: Surroundings) {
    this.#around = surroundings;
  }

  get all(): Resident[] {
    return [...this.#residents.values()];
  }

  get(node: string): Resident | undefined {
    return this.#residents.get(node);
  }

  addProcess({ plan, node }: Placed, image: Uint8Array, endpoints: Endpoint[]): SocketHost {
    const { folder = ".", admission, browser } = this.#around;
    const lines = linesOf(plan, node);
    const exports = plan.exports.filter(({ via }) => via === node.name);
    const setup = { node: node.name, plan, folder, image, endpoints, exports, lines, admission };
    const listener = this.plugIn({ plan, node });
    const Process = isLinux(node) ? LinuxHost : ProcessHost;
    const host = browser?.invited?.includes(node.name)
      ? new InvitedHost(setup, listener)
      : new Process(setup, listener, this.#filesOf(node));
    this.#residents.set(node.name, { plan, node, host, sockets: host });
    return host;
  }

  addVm({ plan, node }: Placed, image: Uint8Array): VmHost {
    const { lans } = this.#around;
    const listener = {
      ...this.plugIn({ plan, node }),
      onCable: lans.plugInVm.bind(lans, node.name),
    };
    const host = new VmHost(plan, node, image, listener, this.#filesOf(node));
    this.#residents.set(node.name, { plan, node, host });
    return host;
  }

  addPluggedBoard({ plan, node }: Placed, port: string): void {
    const listener = this.plugIn({ plan, node });
    const host = hostBoard(pluggedInBoard(port), linesOf(plan, node)[0], listener);
    this.#residents.set(node.name, { plan, node, host });
  }

  addEmulatedBoard({ plan, node }: Placed, board: EmulatedBoard): void {
    const listener = this.plugIn({ plan, node });
    const plain = hostBoard(board, linesOf(plan, node)[0], listener);
    const xbee = xbeeOfBoard(plan, node);
    const host = xbee ? withXBee(plain, board.line("xbee"), xbee, listener) : plain;
    this.#residents.set(node.name, { plan, node, host });
  }

  /** By itself it is for a node in the tab, whose lines may end here. */
  plugIn({ plan, node }: Placed): HostListener {
    const { onOwner, onLost, wires } = this.#around;
    const { name } = node;
    const isHeard = () => this.#listeners.get(name) === listener;
    const listener: HostListener = {
      onOwner: (message) => isHeard() && onOwner(name, message),
      onBytes: (network, bytes) => isHeard() && wires.carry(name, network, bytes),
      onLost: (reason) => isHeard() && onLost(name, reason),
    };
    this.#listeners.set(name, listener);
    wires.plugIn(plan, node, listener.onLost);
    return listener;
  }

  /** Stops the node's host. Its files wait for the next. */
  async release(node: string): Promise<void> {
    const resident = this.#residents.get(node);
    this.#listeners.delete(node);
    this.#around.wires.unplug(node);
    await resident?.host.stop();
    if (this.#residents.get(node) === resident) this.#residents.delete(node);
  }

  async releaseAll(): Promise<void> {
    const names = new Set([...this.#residents.keys(), ...this.#listeners.keys()]);
    await Promise.all([...names].map((node) => this.release(node)));
  }

  /** Of the nodes that are released. Those with no folder are kept for a node that comes back. */
  closeFiles(node?: string): void {
    for (const [name, files] of this.#kept) {
      if (node === undefined || (name === node && !files.isScratch)) files.close();
    }
  }

  #filesOf({ name }: PlannedNode): KeptFiles {
    const files = this.#kept.get(name) ?? new KeptFiles(this.#around.field?.folderOf(name));
    this.#kept.set(name, files);
    return files;
  }
}
