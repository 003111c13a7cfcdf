import { Turns } from "@ambience/basics";
import { verifyImage } from "@ambience/image-builder";
import { replacementOf } from "@ambience/wasm-node";
import type { KeptFiles } from "../files/kept-files.ts";
import { stayDown } from "../hosting/downtime.ts";
import type { HostListener, Replacement, SocketHost } from "../hosting/host.ts";
import { listenAtEach } from "../process/listening.ts";
import type { Endpoint, NodeSetup, Peer } from "../process/messages.ts";
import { UdpLink } from "../process/udp-link.ts";
import { withDeadline } from "../waiting.ts";
import { nodeOf } from "../wiring.ts";
import { type Answer, LinuxProcess } from "./linux-process.ts";
import { CutsFile, ImageFile } from "./node-files.ts";

/** Twice what a node takes when its lanes, its groups and its calls all use up their time. */
const answerSeconds = 30;

/** An image, and the neighbours that go with it. */
interface Version {
  file: ImageFile;
  peers: Peer[];
}

/** A `linux` node's executable. A restart is a new process at the same addresses. */
export class LinuxHost implements SocketHost {
  readonly #setup: NodeSetup;
  readonly #listener: HostListener;
  readonly #kept: KeptFiles;
  readonly #cuts = new CutsFile();
  /** They hold the node's ports until it starts. */
  readonly #placeholders: UdpLink[] = [];
  readonly #turns = new Turns();
  /** The last that ran. */
  #version: Version;
  #process: LinuxProcess | undefined;
  /** Meanwhile it is `replace` that tells of a process's end. */
  #isReplacing = false;
  #isStopped = false;

  constructor(setup: NodeSetup, listener: HostListener, kept: KeptFiles) {
    this.#setup = setup;
    this.#listener = listener;
    this.#kept = kept;
    this.#version = { file: new ImageFile(setup.image), peers: [] };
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
    this.#version.peers = peers;
    if (!this.#isStopped) this.#launch(this.#version);
  }

  async setCut(networks: string[]): Promise<void> {
    const all = [...this.endpoints.map(({ network }) => network), ...this.#setup.lines];
    if (!this.#isStopped) this.#cuts.write(all, networks);
  }

  receiveOwner(message: Uint8Array): void {
    this.#process?.receiveOwner(message);
  }

  receiveBytes(network: string, bytes: Uint8Array): void {
    this.#process?.receiveBytes(network, bytes);
  }

  restart(): Promise<void> {
    return this.#turns.take(async () => {
      await this.#powerOff();
      await this.boot(this.#version.peers);
    });
  }

  /** Resolves once the image runs. A node whose image does not start is down until it has another. */
  replace({ plan, image, drain }: Replacement, peers: Peer[]): Promise<void> {
    return this.#turns.take(async () => {
      const identity = verifyImage(nodeOf(plan, this.#setup.node), image);
      const mustRestart = replacementOf(this.#version.file.image, image).kind === "restart";
      this.#requireInUse();
      let spare = { file: new ImageFile(image), peers };
      this.#isReplacing = true;
      try {
        const isTaken = !mustRestart && (await this.#offer(spare, identity));
        if (!isTaken) await this.#restartWith(spare, drain);
        this.#requireInUse();
        [this.#version, spare] = [spare, this.#version];
      } finally {
        this.#isReplacing = false;
        spare.file.close();
      }
    });
  }

  async stop(): Promise<void> {
    if (!this.#isStopped) for (const file of [this.#version.file, this.#cuts]) file.close();
    this.#isStopped = true;
    this.#releasePorts();
    await this.#process?.kill();
  }

  /** False if the node cannot take it as it runs. */
  async #offer({ file, peers }: Version, identity: string): Promise<boolean> {
    const running = this.#process;
    if (!running || running.hasEnded) return false;
    const ordering = running.started.then(() => running.order(file.path, identity, peers));
    const { verb, text } = await answerOr(ordering, "restart");
    if (verb === "refused") throw new Error(`Node ${this.#setup.node} refuses the image: ${text}.`);
    if (verb === "ended") throw this.#notStarted(text);
    return verb === "running";
  }

  async #restartWith(next: Version, drain: () => Promise<void>): Promise<void> {
    const running = this.#process;
    // One that does not drain needs another image all the more.
    if (running && !running.hasEnded) await Promise.race([drain().catch(() => {}), running.ended]);
    await this.#powerOff();
    this.#requireInUse();
    const launched = this.#launch(next);
    const { verb, text } = await answerOr(launched.started, "ended");
    if (verb === "running") return;
    await launched.kill();
    throw this.#notStarted(text);
  }

  #launch({ file, peers }: Version): LinuxProcess {
    this.#releasePorts();
    const files = { executable: file.path, cuts: this.#cuts.descriptor, kept: this.#kept };
    const onLost = (reason: string) => this.#isReplacing || this.#listener.onLost(reason);
    const launch = { setup: this.#setup, peers, ...files };
    this.#process = new LinuxProcess(launch, { ...this.#listener, onLost });
    return this.#process;
  }

  async #powerOff(): Promise<void> {
    await this.#process?.kill();
    await stayDown();
  }

  #notStarted(reason: string): Error {
    return new Error(`The image of node ${this.#setup.node} did not start: ${reason}.`);
  }

  #requireInUse(): void {
    if (this.#isStopped) throw new Error(`Node ${this.#setup.node} has been stopped.`);
  }

  #releasePorts(): void {
    for (const placeholder of this.#placeholders.splice(0)) placeholder.close();
  }
}

/** `verb` stands for an answer that does not come. */
function answerOr(answer: Promise<Answer>, verb: Answer["verb"]): Promise<Answer> {
  const text = `it has said nothing for ${answerSeconds} s`;
  return withDeadline(answer, answerSeconds, () => text).catch(() => ({ verb, text }));
}
