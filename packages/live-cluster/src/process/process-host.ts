import { Turns } from "@ambience/basics";
import type { PlannedExport } from "@ambience/manifest-model";
import type { KeptFiles } from "../files/kept-files.ts";
import { stayDown } from "../hosting/downtime.ts";
import type { HostListener, Replacement, SocketHost } from "../hosting/host.ts";
import type { Endpoint, NodeSetup, Peer } from "./messages.ts";
import { nextSetup } from "./next-setup.ts";
import { NodeProcess } from "./node-process.ts";

/** A wasm node in a process of its own. A restart is a new process at the same addresses. */
export class ProcessHost implements SocketHost {
  readonly #setup: NodeSetup;
  readonly #listener: HostListener;
  readonly #files: KeptFiles;
  readonly #turns = new Turns();
  #process: NodeProcess;
  #peers: Peer[] = [];
  #cut: string[] = [];
  #isStopped = false;

  constructor(setup: NodeSetup, listener: HostListener, files: KeptFiles) {
    this.#setup = setup;
    this.#listener = listener;
    this.#files = files;
    this.#process = new NodeProcess(setup, listener, this.#files);
  }

  async listen(): Promise<void> {
    Object.assign(this.#setup, await this.#process.request({ type: "listen", setup: this.#setup }));
  }

  get endpoints(): Endpoint[] {
    return this.#setup.endpoints;
  }

  get exports(): PlannedExport[] {
    return this.#setup.exports;
  }

  async boot(peers: Peer[]): Promise<void> {
    this.#peers = peers;
    await this.#process.request({ type: "boot", peers });
  }

  /** In turn, as a process that is being restarted would never answer. */
  setCut(networks: string[]): Promise<void> {
    this.#cut = networks;
    return this.#turns.take(async () => {
      if (!this.#isStopped) await this.#process.request({ type: "cut", networks });
    });
  }

  receiveOwner(message: Uint8Array): void {
    this.#process.send({ type: "owner", message });
  }

  receiveBytes(network: string, bytes: Uint8Array): void {
    this.#process.receiveBytes(network, bytes);
  }

  /** In the same process, whose sockets stay open even if the node must restart. */
  replace(replacement: Replacement, peers: Peer[]): Promise<void> {
    return this.#turns.take(async () => {
      const next = nextSetup(this.#setup, replacement);
      this.#process.drain = replacement.drain;
      Object.assign(
        this.#setup,
        next,
        await this.#process.request({ type: "replace", next, peers }),
      );
      this.#peers = peers;
    });
  }

  restart(): Promise<void> {
    return this.#turns.take(() => this.#restart());
  }

  async #restart(): Promise<void> {
    await this.#process.kill();
    if (this.#isStopped) return;
    this.#process = new NodeProcess(this.#setup, this.#listener, this.#files);
    await Promise.all([this.listen(), stayDown()]);
    await this.#process.request({ type: "cut", networks: this.#cut });
    await this.boot(this.#peers);
  }

  stop(): Promise<void> {
    this.#isStopped = true;
    return this.#process.kill();
  }
}
