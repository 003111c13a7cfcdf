import { spawn } from "node:child_process";
import type { Duplex } from "node:stream";
import { formatAddress } from "@ambience/manifest-model";
import { SerialLine } from "@ambience/wasm-node";
import { byteStreamOf } from "../byte-stream.ts";
import {
  Child,
  childOptions,
  firstLineDescriptor,
  revokedDescriptor,
  storageDescriptor,
} from "../child.ts";
import type { HostListener, SocketHost } from "../host.ts";
import type { KeptFiles } from "../kept-files.ts";
import { listenAtEach } from "../process/listening.ts";
import type { Endpoint, NodeSetup, Peer } from "../process/messages.ts";
import { UdpLink } from "../process/udp-link.ts";
import { kindOf } from "../wiring.ts";
import { NodeFiles } from "./node-files.ts";

const cutsDescriptor = 3;
/** Room for a few of the largest messages. */
const ownerBacklogBytes = 32 << 20;

/** A `linux` node's executable. A restart is a new process at the same addresses. */
export class LinuxHost implements SocketHost {
  readonly #setup: NodeSetup;
  readonly #listener: HostListener;
  readonly #files: NodeFiles;
  readonly #kept: KeptFiles;
  /** They hold the node's ports until it starts. */
  readonly #placeholders: UdpLink[] = [];
  #life: { child: Child; write(bytes: Uint8Array): void } | undefined;
  #peers: Peer[] = [];
  #isStopped = false;

  constructor(setup: NodeSetup, listener: HostListener, kept: KeptFiles) {
    this.#setup = setup;
    this.#listener = listener;
    this.#files = new NodeFiles(setup);
    this.#kept = kept;
  }

  get endpoints(): Endpoint[] {
    return this.#setup.endpoints;
  }

  async listen(): Promise<void> {
    await listenAtEach(this.endpoints, ({ address }) => {
      const placeholder = new UdpLink(() => {});
      this.#placeholders.push(placeholder);
      return placeholder.listen(address);
    }).catch((error) => {
      throw new Error(`Node ${this.#setup.node} failed: ${error.message}.`);
    });
  }

  async boot(peers: Peer[]): Promise<void> {
    this.#peers = peers;
    this.#releasePorts();
    if (this.#isStopped) return;
    const { node, lines } = this.#setup;
    const spawned = spawn(this.#files.executable, this.#commandLine(), {
      ...childOptions("pipe", this.#files.cuts, lines, this.#kept),
      // For people who read a list of processes.
      argv0: `ambience-node ${node}`,
    });
    const child = new Child(spawned, lines, this.#listener);
    const owner = new SerialLine((channel, message) => {
      if (channel === "owner") this.#listener.onOwner(message);
    });
    spawned.stdout?.on("data", (bytes) => owner.receive(bytes));
    const { write } = byteStreamOf(spawned.stdin as Duplex, ownerBacklogBytes);
    this.#life = { child, write };
  }

  async setCut(networks: string[]): Promise<void> {
    const all = [...this.endpoints.map(({ network }) => network), ...this.#setup.lines];
    if (!this.#isStopped) this.#files.setCut(all, networks);
  }

  receiveOwner(message: Uint8Array): void {
    this.#life?.write(SerialLine.encode("owner", message));
  }

  receiveBytes(network: string, bytes: Uint8Array): void {
    this.#life?.child.receiveBytes(network, bytes);
  }

  async restart(): Promise<void> {
    await this.#life?.child.kill();
    await this.boot(this.#peers);
  }

  async stop(): Promise<void> {
    if (!this.#isStopped) this.#files.close();
    this.#isStopped = true;
    this.#releasePorts();
    await this.#life?.child.kill();
  }

  #releasePorts(): void {
    for (const placeholder of this.#placeholders.splice(0)) placeholder.close();
  }

  #commandLine(): string[] {
    const { plan, lines } = this.#setup;
    const sockets = this.endpoints.flatMap(({ network, address }) => {
      const neighbours = this.#peers.flatMap((peer) =>
        peer.network === network && "address" in peer
          ? `${peer.node}${peer.isBoard ? "@" : "="}${formatAddress(peer.address)}`
          : [],
      );
      return ["--udp", [`${network}=${formatAddress(address)}`, ...neighbours].join()];
    });
    const streams = lines.flatMap((network, index) => [
      `--${kindOf(plan, network)}`,
      `${network}=${firstLineDescriptor + index}`,
    ]);
    const links = [...sockets, ...streams];
    const cuts = links.length === 0 ? [] : ["--cuts", cutsDescriptor];
    const storage = ["--storage", storageDescriptor(lines)];
    return [...links, ...cuts, ...storage, "--revoked", revokedDescriptor(lines)].map(String);
  }
}
