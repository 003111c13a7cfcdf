import type { Duplex } from "node:stream";
import { Turns } from "@ambience/basics";
import { verifyImage } from "@ambience/image-builder";
import type { Plan, PlannedNode } from "@ambience/manifest-model";
import { replacementOf } from "@ambience/wasm-node";
import type { KeptFiles } from "../files/kept-files.ts";
import { stayDown } from "../hosting/downtime.ts";
import type { Host, HostListener, Replacement } from "../hosting/host.ts";
import { withDeadline } from "../waiting.ts";
import { nodeOf } from "../wiring.ts";
import { type Machine, machineFor, RunningVm } from "./running-vm.ts";
import { readVmSettings } from "./settings.ts";

const bootSeconds = 30;

interface VmListener extends HostListener {
  /** For each of its networks, in each life. */
  onCable(network: string, cable: Duplex): void;
}

/** An `x86-64-vm` node in QEMU. A restart is a new QEMU with the same disk. */
export class VmHost implements Host {
  readonly name: string;
  readonly #listener: VmListener;
  readonly #kept: KeptFiles;
  readonly #turns = new Turns();
  /** The last that ran. */
  #machine: Machine;
  /** The latest, which may have ended. */
  #vm: RunningVm | undefined;
  /** The one whose end would be a loss. */
  #watched: RunningVm | undefined;
  #isStopped = false;

  /** Throws a `SetupError` if QEMU is missing, or cannot be had as the environment asks. */
  constructor(
    plan: Plan,
    node: PlannedNode,
    image: Uint8Array,
    listener: VmListener,
    kept: KeptFiles,
  ) {
    this.name = node.name;
    this.#listener = listener;
    this.#kept = kept;
    this.#machine = machineFor({ plan, node, image }, readVmSettings(), kept);
  }

  boot(): void {
    if (!this.#isStopped) this.#watch(this.#launch(this.#machine));
  }

  receiveOwner(message: Uint8Array): void {
    this.#vm?.receiveOwner(message);
  }

  /** A VM has no serial link. */
  receiveBytes(): void {}

  restart(): Promise<void> {
    return this.#turns.take(async () => {
      await this.#powerOff();
      await stayDown();
      this.boot();
    });
  }

  /**
   * Resolves once the image has booted. A node whose image does not is down until it has another.
   * A VM finds its neighbours by their greetings, so it need not be told of them.
   */
  replace({ plan, image, drain }: Replacement): Promise<void> {
    return this.#turns.take(async () => {
      const node = nodeOf(plan, this.name);
      verifyImage(node, image);
      this.#requireInUse();
      const next = machineFor({ plan, node, image }, this.#machine.settings, this.#kept);
      const isSame = replacementOf(this.#machine.image, image).kind === "none";
      if (!isSame || !this.#watched) await this.#restartWith(next, drain);
      this.#machine = next;
    });
  }

  async stop(): Promise<void> {
    this.#isStopped = true;
    await this.#powerOff();
  }

  async #restartWith(next: Machine, drain: () => Promise<void>): Promise<void> {
    const running = this.#watched;
    this.#watched = undefined;
    // One that does not drain needs another image all the more.
    if (running) await Promise.race([drain().catch(() => {}), running.failed]);
    await this.#powerOff();
    await stayDown();
    this.#requireInUse();
    const vm = this.#launch(next);
    const silence = `it has said nothing for ${bootSeconds} s`;
    const booting = withDeadline(Promise.race([vm.booted, vm.failed]), bootSeconds, () => silence);
    const failure = await booting.catch(() => silence);
    this.#requireInUse();
    if (failure === undefined) return this.#watch(vm);
    await vm.kill();
    throw new Error(`The image of node ${this.name} did not start: ${failure}.`);
  }

  #launch(machine: Machine): RunningVm {
    this.#vm = new RunningVm(machine, (message) => this.#listener.onOwner(message));
    for (const [network, cable] of this.#vm.cables) this.#listener.onCable(network, cable);
    return this.#vm;
  }

  #watch(vm: RunningVm): void {
    this.#watched = vm;
    void vm.failed.then((reason) => {
      if (this.#watched !== vm) return;
      this.#watched = undefined;
      this.#listener.onLost(reason);
    });
  }

  async #powerOff(): Promise<void> {
    this.#watched = undefined;
    await this.#vm?.kill();
  }

  #requireInUse(): void {
    if (this.#isStopped) throw new Error(`Node ${this.name} has been stopped.`);
  }
}
