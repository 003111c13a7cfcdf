import type { FrameVerdict } from "../frame-head.ts";
import type { GuestCall, HostAnswer, HostCall } from "../host/gateway.ts";
import type { Hardware } from "../host/hardware.ts";
import type { WasmImage } from "../host/image.ts";
import type { Surroundings } from "../host/kernel-abi.ts";
import { KernelInstance } from "../host/kernel-instance.ts";
import type { MemoryPool } from "../host/memory-pool.ts";
import { RevokedList } from "../host/revoked-list.ts";
import type { NodeWork } from "../observing/energy.ts";
import { SleepClock } from "../observing/sleep-clock.ts";
import type { Random } from "./random.ts";
import { Alarm, type Timeline } from "./timeline.ts";

/** How long a node is down when it restarts: `least_downtime` in kernel/node/port.hpp. */
const REBOOT_MICROS = 100_000;
/** Every poll takes time, so that services calling each other for ever cannot stop the clock. */
const POLL_MICROS = 5;
const OFFER_AGAIN_MICROS = 10_000;
/** `fuel_per_microsecond` in kernel/ports/wasm/group.cpp. */
const INSTRUCTIONS_PER_MICROSECOND = 3000;

export interface SimulatedWiring {
  memories: MemoryPool;
  hardware?: Hardware;
  sendFrame(link: number, neighbour: number, frame: Uint8Array, micros: number): void;
  sendOwner(message: Uint8Array, micros: number): void;
  serveImport(call: HostCall): HostAnswer;
}

/** A node on virtual time. While it computes, its clock runs ahead and its input waits. */
export class SimulatedNode {
  readonly #timeline: Timeline;
  readonly #random: Random;
  readonly #wiring: SimulatedWiring;
  readonly #revoked: RevokedList;
  readonly #sleep = new SleepClock();
  /** What it runs, or will when it next boots. */
  #image: WasmImage;
  #kernel: KernelInstance | undefined;
  #hasPower = true;
  #isBooting = false;
  #bootedAt = 0;
  #haltedAt = 0;
  #busyUntil = 0;
  #computedMicros = 0;
  /** Of the lives that have ended. */
  #livedMicros = 0;
  readonly #nextPoll = new Alarm(() => this.#poll());

  constructor(image: WasmImage, timeline: Timeline, random: Random, wiring: SimulatedWiring) {
    this.#image = image;
    this.#timeline = timeline;
    this.#random = random;
    this.#wiring = wiring;
    this.#revoked = new RevokedList(image);
    this.#boot();
  }

  get isOff(): boolean {
    return !this.#hasPower;
  }

  get isUp(): boolean {
    return this.#kernel !== undefined;
  }

  get work(): NodeWork {
    const thisLife = this.#kernel ? this.#now - this.#bootedAt : 0;
    return {
      onMicros: this.#livedMicros + thisLife,
      asleepMicros: this.#sleep.microsUpTo(this.#now),
      instructions: this.#computedMicros * INSTRUCTIONS_PER_MICROSECOND,
    };
  }

  /** For its next boot. Its storage and its revoked tokens stay. */
  install(image: WasmImage): void {
    this.#image = image;
    if (this.#kernel) this.#kernel.takeRevoked(image);
    else this.#revoked.follow(image);
  }

  /** It must be up. `onEnd` is told the node's time, from within the kernel. */
  adopt(image: WasmImage, onEnd: (micros: number) => void): void {
    this.#kernel?.adopt(image, { onEnd: () => onEnd(this.#now) });
    this.#image = image;
    this.#pollBy(this.#now);
  }

  restart(): void {
    this.#hasPower = true;
    this.#halt();
    if (this.#isBooting) return;
    this.#isBooting = true;
    this.#timeline.at(this.#haltedAt + REBOOT_MICROS, () => {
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
    if (this.#sleep.isAsleep) return undefined;
    const verdict = this.#kernel?.receiveFrame(link, neighbour, frame);
    this.#pollBy(this.#now);
    return verdict;
  }

  /**
   * A simulation's owner keeps no timers, so a message that finds no room is offered again. It is
   * sealed for each offer, as the node takes none that is older than its last.
   */
  receiveOwner(seal: () => Uint8Array): void {
    const kernel = this.#kernel;
    if (kernel && !kernel.receiveOwner(seal())) {
      this.#timeline.at(this.#now + OFFER_AGAIN_MICROS, () => {
        if (this.#kernel === kernel) this.receiveOwner(seal);
      });
    }
    this.#pollBy(this.#now);
  }

  callAsGuest(call: GuestCall, unixSeconds: number, onAnswer: (answer: HostAnswer) => void): void {
    if (!this.#kernel) {
      onAnswer({ ok: false, error: "busy" });
      return;
    }
    this.#kernel.callAsGuest(call, unixSeconds, (answer) =>
      this.#timeline.at(this.#now, () => onAnswer(answer)),
    );
    this.#pollBy(this.#now);
  }

  #serveImport(ticket: number, call: HostCall): void {
    const asker = this.#kernel;
    this.#timeline.at(this.#now, () => {
      if (this.#kernel !== asker) return;
      asker?.answerImport(ticket, this.#wiring.serveImport(call));
      this.#pollBy(this.#now);
    });
  }

  get #now(): number {
    return Math.max(this.#timeline.now, this.#busyUntil);
  }

  #spend(micros: number): void {
    this.#busyUntil = this.#now + micros;
  }

  #halt(): void {
    if (!this.#kernel) return;
    this.#kernel.end();
    this.#kernel = undefined;
    this.#haltedAt = this.#now;
    this.#sleep.note(false, this.#now);
    this.#livedMicros += this.#now - this.#bootedAt;
    this.#wiring.hardware?.reset();
  }

  #boot(): void {
    this.#bootedAt = this.#now;
    const spend = (micros: number) => this.#spend(micros);
    const surroundings: Surroundings = {
      now: () => this.#now - this.#bootedAt,
      spend: (micros) => {
        this.#computedMicros += micros;
        spend(micros);
      },
      hardware: (memory) => this.#wiring.hardware?.imports({ memory, spend }) ?? {},
      revoked: this.#revoked,
      random: () => this.#random.word(),
      sendFrame: (link, to, frame) => this.#wiring.sendFrame(link, to, frame, this.#now),
      sendOwner: (message) => this.#wiring.sendOwner(message, this.#now),
      switchReceivers: (on) => this.#sleep.note(!on, this.#now),
      callImport: (ticket, call) => this.#serveImport(ticket, call),
      reboot: () => this.restart(),
    };
    this.#kernel = new KernelInstance(this.#image, surroundings, this.#wiring.memories);
    // A little later, so that the owner can answer the announcement before any group runs.
    this.#timeline.cancel(this.#nextPoll);
    this.#pollBy(this.#now + POLL_MICROS);
  }

  #pollBy(micros: number): void {
    this.#timeline.ringBy(micros, this.#nextPoll);
  }

  #poll(): void {
    if (!this.#kernel) return;
    const next = this.#bootedAt + this.#kernel.poll();
    this.#spend(POLL_MICROS);
    this.#pollBy(Math.max(next, this.#now));
  }
}
