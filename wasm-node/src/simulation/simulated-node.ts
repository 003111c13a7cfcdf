import type { FrameVerdict } from "../frame-head.ts";
import type { GuestCall, HostAnswer, HostCall } from "../host/gateway.ts";
import type { WasmImage } from "../host/image.ts";
import { LEAST_DOWN_MICROS } from "../host/kernel-abi.ts";
import { KernelInstance } from "../host/kernel-instance.ts";
import type { MemoryPool } from "../host/memory-pool.ts";
import { RevokedList } from "../host/revoked-list.ts";
import type { NodeWork } from "../observing/energy.ts";
import { type MachineParts, SimulatedMachine } from "./simulated-machine.ts";
import { Alarm, type Timeline } from "./timeline.ts";

/** Every poll takes time, so that services calling each other for ever cannot stop the clock. */
const POLL_MICROS = 5;
const OFFER_AGAIN_MICROS = 10_000;

export interface SimulatedWiring extends MachineParts {
  memories: MemoryPool;
  serveImport(call: HostCall): HostAnswer;
}

/** A node on virtual time. It boots one kernel after another, and polls each when that is due. */
export class SimulatedNode {
  readonly #timeline: Timeline;
  readonly #wiring: SimulatedWiring;
  readonly #machine: SimulatedMachine;
  /** What it runs, or will when it next boots. */
  #image: WasmImage;
  #kernel: KernelInstance | undefined;
  #hasPower = true;
  #isBooting = false;
  #haltedAt = 0;
  readonly #nextPoll = new Alarm(() => this.#poll());

  constructor(image: WasmImage, wiring: SimulatedWiring) {
    this.#image = image;
    this.#timeline = wiring.timeline;
    this.#wiring = wiring;
    this.#machine = new SimulatedMachine(wiring, new RevokedList(image), {
      callImport: (ticket, call) => this.#serveImport(ticket, call),
      reboot: () => this.restart(),
    });
    this.#boot();
  }

  get isOff(): boolean {
    return !this.#hasPower;
  }

  get isUp(): boolean {
    return this.#kernel !== undefined;
  }

  get work(): NodeWork {
    return this.#machine.work;
  }

  /** For its next boot. Its storage and its revoked tokens stay. */
  install(image: WasmImage): void {
    this.#image = image;
    if (this.#kernel) this.#kernel.takeRevoked(image);
    else this.#machine.revoked.follow(image);
  }

  /** It must be up. `onEnd` is told the node's time, from within the kernel. */
  adopt(image: WasmImage, onEnd: (micros: number) => void): void {
    this.#kernel?.adopt(image, { onEnd: () => onEnd(this.#machine.micros) });
    this.#image = image;
    this.#pollBy(this.#machine.micros);
  }

  restart(): void {
    this.#hasPower = true;
    this.#halt();
    if (this.#isBooting) return;
    this.#isBooting = true;
    this.#timeline.at(this.#haltedAt + LEAST_DOWN_MICROS, () => {
      this.#isBooting = false;
      if (this.#hasPower) this.#boot();
    });
  }

  powerOff(): void {
    this.#hasPower = false;
    this.#halt();
  }

  /** For good. Unlike a loss of power, it leaves the devices as they are. */
  stop(): void {
    this.#hasPower = false;
    this.#kernel?.end();
    this.#kernel = undefined;
  }

  /** The answers to a question that leaves no trace in the node. None if it is down. */
  inspect(question: Uint8Array): Uint8Array[] {
    return this.#kernel?.inspect(question) ?? [];
  }

  /** Undefined if it is down or asleep. */
  receiveFrame(link: number, neighbour: number, frame: Uint8Array): FrameVerdict | undefined {
    if (this.#machine.isAsleep) return undefined;
    const verdict = this.#kernel?.receiveFrame(link, neighbour, frame);
    this.#pollBy(this.#machine.micros);
    return verdict;
  }

  /**
   * A simulation's owner keeps no timers, so a message that finds no room is offered again. It is
   * sealed for each offer, as the node takes none that is older than its last.
   */
  receiveOwner(seal: () => Uint8Array): void {
    const kernel = this.#kernel;
    if (kernel && !kernel.receiveOwner(seal())) {
      this.#timeline.at(this.#machine.micros + OFFER_AGAIN_MICROS, () => {
        if (this.#kernel === kernel) this.receiveOwner(seal);
      });
    }
    this.#pollBy(this.#machine.micros);
  }

  callAsGuest(call: GuestCall, unixSeconds: number, onAnswer: (answer: HostAnswer) => void): void {
    if (!this.#kernel) {
      onAnswer({ ok: false, error: "busy" });
      return;
    }
    this.#kernel.callAsGuest(call, unixSeconds, (answer) =>
      this.#timeline.at(this.#machine.micros, () => onAnswer(answer)),
    );
    this.#pollBy(this.#machine.micros);
  }

  #serveImport(ticket: number, call: HostCall): void {
    const asker = this.#kernel;
    this.#timeline.at(this.#machine.micros, () => {
      if (this.#kernel !== asker) return;
      asker?.answerImport(ticket, this.#wiring.serveImport(call));
      this.#pollBy(this.#machine.micros);
    });
  }

  #halt(): void {
    if (!this.#kernel) return;
    this.#kernel.end();
    this.#kernel = undefined;
    this.#haltedAt = this.#machine.micros;
    this.#machine.endLife();
  }

  #boot(): void {
    this.#machine.beginLife();
    this.#kernel = new KernelInstance(this.#image, this.#machine, this.#wiring.memories);
    // A little later, so that the owner can answer the announcement before any group runs.
    this.#timeline.cancel(this.#nextPoll);
    this.#pollBy(this.#machine.micros + POLL_MICROS);
  }

  #pollBy(micros: number): void {
    this.#timeline.ringBy(micros, this.#nextPoll);
  }

  #poll(): void {
    if (!this.#kernel) return;
    const next = this.#machine.bootedAt + this.#kernel.poll();
    this.#machine.stall(POLL_MICROS);
    this.#pollBy(Math.max(next, this.#machine.micros));
  }
}
