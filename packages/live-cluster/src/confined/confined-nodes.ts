import { isBoard, type Plan, type PlannedNode } from "@ambience/manifest-model";
import type { GuestCall, HostAnswer } from "@ambience/wasm-node";
import type { Hosting } from "../hosting/hosting.ts";
import { InvitedHost } from "../hosting/invited-host.ts";
import { Wires } from "../wires/wires.ts";
import { linesOf } from "../wiring.ts";
import { ConfinedProcess } from "./confined-process.ts";

export interface ConfinedOptions {
  /** One that `checkConfined` accepts. */
  plan: Plan;
  /** Of the wasm nodes that run here. Every other node is some tab's. */
  images: ReadonlyMap<string, Uint8Array>;
  /** How much those may send, together. */
  bytesPerSecond: number;
  onOwner(node: string, message: Uint8Array): void;
  /** These two are for a tab's `node`. */
  onLine(node: string, network: string, bytes: Uint8Array): void;
  onFrame(node: string, network: string, neighbour: string, frame: Uint8Array): void;
}

/**
 * The nodes of a plan that nobody vouches for. They run as wasm in one sandboxed process, and their
 * links are in memory: whatever the plan says, no socket, device, emulator or program is opened.
 */
export class ConfinedNodes implements Hosting {
  readonly #options: ConfinedOptions;
  readonly #life = new AbortController();
  readonly #wires: Wires;
  readonly #hosts = new Map<string, InvitedHost>();
  /** The UDP and WebSocket networks. */
  readonly #switched = new Map<string, { mtu: number; members: Set<string> }>();
  readonly #cut = new Set<string>();
  #process: ConfinedProcess | undefined;

  constructor(options: ConfinedOptions) {
    const plan = withoutAddresses(options.plan);
    this.#options = { ...options, plan };
    this.#wires = new Wires((node, network, bytes) => {
      const host = this.#hosts.get(node);
      if (host) host.receiveBytes(network, bytes);
      else options.onLine(node, network, bytes);
    });
    for (const { name, kind, mtu } of plan.networks) {
      if (kind === "udp" || kind === "websocket") {
        this.#switched.set(name, { mtu, members: new Set() });
      }
    }
    for (const node of plan.nodes) {
      this.#wires.plugIn(plan, node, () => {});
      if (options.images.has(node.name)) this.#addHost(node);
      if (isBoard(node)) continue;
      for (const { network } of node.links) this.#switched.get(network)?.members.add(node.name);
    }
  }

  get signal(): AbortSignal {
    return this.#life.signal;
  }

  async start(): Promise<void> {
    const { plan, images, bytesPerSecond, onOwner } = this.#options;
    this.signal.throwIfAborted();
    if (images.size === 0) return;
    const process = new ConfinedProcess(bytesPerSecond, {
      onOwner,
      onFrame: (node, network, neighbour, frame) => {
        const host = this.#hosts.get(node);
        if (host && this.#switched.has(network)) this.sendFrame(node, network, neighbour, frame);
        else host?.sendFrame(network, neighbour, frame);
      },
      onLost: (error) => this.#life.abort(error),
    });
    this.#process = process;
    for (const [name, host] of this.#hosts) host.kernel = process.kernelOf(name);
    await process.boot(plan, images);
    this.signal.throwIfAborted();
  }

  sendOwner(node: string, message: Uint8Array): void {
    this.#hosts.get(node)?.receiveOwner(message);
  }

  carry(node: string, network: string, bytes: Uint8Array): void {
    if (!this.#hosts.has(node)) this.#wires.carry(node, network, bytes);
  }

  /** The neighbour is told that it came from `node`, so the caller must know that it did. */
  sendFrame(node: string, network: string, neighbour: string, frame: Uint8Array): void {
    const { mtu = 0, members } = this.#switched.get(network) ?? {};
    if (!members?.has(node) || !members.has(neighbour) || node === neighbour) return;
    if (frame.length > mtu || this.#cut.has(network)) return;
    const host = this.#hosts.get(neighbour);
    if (host) host.kernel?.receiveFrame(network, node, frame);
    else this.#options.onFrame(neighbour, network, node, frame);
  }

  /** Enters at a node that runs here, as a request to one of its exports would. */
  async callAsGuest(node: string, call: GuestCall): Promise<HostAnswer> {
    return this.#process?.callAsGuest(node, call) ?? { ok: false, error: "busy" };
  }

  async setCut(network: string, isCut: boolean): Promise<void> {
    const { networks, nodes } = this.#options.plan;
    const boards = nodes.filter(
      (node) => isBoard(node) && node.links.some((link) => link.network === network),
    );
    const isSerial = networks.some(({ name, kind }) => name === network && kind === "serial");
    if (isCut && !isSerial && boards.length > 1) {
      throw new Error(
        `${network} joins boards that are plugged in, so it cannot be cut from here.`,
      );
    }
    if (isCut) this.#cut.add(network);
    else this.#cut.delete(network);
    this.#wires.setCut([...this.#cut]);
  }

  async restart(node: string): Promise<void> {
    this.#wires.resetModules(node);
    await this.#hosts.get(node)?.restart();
  }

  async stop(): Promise<void> {
    this.#life.abort(new Error("The cluster has stopped."));
    await Promise.all([...this.#hosts.values()].map((host) => host.stop()));
    await this.#process?.stop();
  }

  #addHost(planned: PlannedNode): void {
    const { plan } = this.#options;
    const node = planned.name;
    const listener = {
      onBytes: (network: string, bytes: Uint8Array) => this.#wires.carry(node, network, bytes),
      onOwner() {},
      onLost() {},
    };
    this.#hosts.set(node, new InvitedHost({ plan, node, lines: linesOf(plan, planned) }, listener));
  }
}

/** An address is what would have `Wires` open a device. */
function withoutAddresses(plan: Plan): Plan {
  const nodes = plan.nodes.map((node) => ({
    ...node,
    links: node.links.map(({ network, role }) => ({ network, role })),
  }));
  return { ...plan, nodes };
}
