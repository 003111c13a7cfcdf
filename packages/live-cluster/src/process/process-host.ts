import type { Address } from "../address.ts";
import type { Host, HostListener } from "../host.ts";
import type { NodeSetup, Peer } from "./messages.ts";
import { NodeProcess } from "./node-process.ts";

/** A wasm node in a process of its own. A restart is a new process at the same addresses. */
export class ProcessHost implements Host {
  readonly #setup: NodeSetup;
  readonly #listener: HostListener;
  #process: NodeProcess;
  #peers: Peer[] = [];
  #cut: string[] = [];
  #isStopped = false;

  constructor(setup: NodeSetup, listener: HostListener) {
    this.#setup = setup;
    this.#listener = listener;
    this.#process = new NodeProcess(setup.node, listener);
  }

  /** Opens the node's sockets. Its kernel does not run until `boot`. */
  async listen(): Promise<void> {
    this.#setup.endpoints = await this.#process.request({ type: "listen", setup: this.#setup });
  }

  addressOn(network: string): Address | undefined {
    return this.#setup.endpoints.find((endpoint) => endpoint.network === network)?.address;
  }

  async boot(peers: Peer[]): Promise<void> {
    this.#peers = peers;
    await this.#process.request({ type: "boot", peers });
  }

  async setCut(networks: string[]): Promise<void> {
    this.#cut = networks;
    await this.#process.request({ type: "cut", networks });
  }

  receiveOwner(message: Uint8Array): void {
    this.#process.send({ type: "owner", message });
  }

  receiveSerial(network: string, neighbour: string, frame: Uint8Array): void {
    this.#process.send({ type: "serial", network, neighbour, frame });
  }

  async restart(): Promise<void> {
    await this.#process.kill();
    if (this.#isStopped) return;
    this.#process = new NodeProcess(this.#setup.node, this.#listener);
    await this.listen();
    await this.setCut(this.#cut);
    await this.boot(this.#peers);
  }

  stop(): Promise<void> {
    this.#isStopped = true;
    return this.#process.kill();
  }
}
