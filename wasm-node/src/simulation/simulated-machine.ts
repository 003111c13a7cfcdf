import type { HostCall } from "../host/gateway.ts";
import type { Hardware } from "../host/hardware.ts";
import type { Surroundings } from "../host/kernel-abi.ts";
import type { Memory } from "../host/memory.ts";
import type { RevokedList } from "../host/revoked-list.ts";
import type { NodeWork } from "../observing/energy.ts";
import { SleepClock } from "../observing/sleep-clock.ts";
import type { Networks } from "./networks.ts";
import type { Random } from "./random.ts";
import type { Timeline } from "./timeline.ts";

/** `fuel_per_microsecond` in kernel/ports/wasm/group.cpp. */
const INSTRUCTIONS_PER_MICROSECOND = 3000;

export interface MachineParts {
  id: number;
  timeline: Timeline;
  networks: Networks;
  random: Random;
  hardware?: Hardware;
  sendOwner(message: Uint8Array, micros: number): void;
}

type Requests = Pick<Surroundings, "callImport" | "reboot">;

/** What a simulated node's kernels run on. While it computes, its clock runs ahead of the timeline. */
export class SimulatedMachine implements Surroundings {
  readonly isVirtual = true;
  readonly revoked: RevokedList;
  readonly #id: number;
  readonly #timeline: Timeline;
  readonly #networks: Networks;
  readonly #parts: MachineParts;
  readonly #requests: Requests;
  readonly #sleep = new SleepClock();
  #isOn = false;
  #bootedAt = 0;
  #busyUntil = 0;
  #computedMicros = 0;
  /** Of the lives that have ended. */
  #livedMicros = 0;

  constructor(parts: MachineParts, revoked: RevokedList, requests: Requests) {
    this.revoked = revoked;
    this.#id = parts.id;
    this.#timeline = parts.timeline;
    this.#networks = parts.networks;
    this.#parts = parts;
    this.#requests = requests;
  }

  /** By the timeline's count. */
  get micros(): number {
    return Math.max(this.#timeline.now, this.#busyUntil);
  }

  get bootedAt(): number {
    return this.#bootedAt;
  }

  get isAsleep(): boolean {
    return this.#sleep.isAsleep;
  }

  get work(): NodeWork {
    return {
      onMicros: this.#livedMicros + (this.#isOn ? this.now() : 0),
      asleepMicros: this.#sleep.microsUpTo(this.micros),
      instructions: this.#computedMicros * INSTRUCTIONS_PER_MICROSECOND,
    };
  }

  beginLife(): void {
    this.#isOn = true;
    this.#bootedAt = this.micros;
  }

  endLife(): void {
    this.#isOn = false;
    this.#sleep.note(false, this.micros);
    this.#livedMicros += this.now();
    this.#parts.hardware?.reset();
  }

  /** Unlike `spend`, it counts no instructions. */
  stall(micros: number): void {
    this.#busyUntil = this.micros + micros;
  }

  now(): number {
    return this.micros - this.#bootedAt;
  }

  spend(micros: number): void {
    this.#computedMicros += micros;
    this.stall(micros);
  }

  hardware(memory: Memory): WebAssembly.ModuleImports {
    return this.#parts.hardware?.imports({ memory, spend: (micros) => this.stall(micros) }) ?? {};
  }

  random(): number {
    return this.#parts.random.word();
  }

  sendFrame(link: number, to: number, frame: Uint8Array): void {
    this.#networks.transmit({ from: this.#id, link, to }, frame, this.micros);
  }

  sendOwner(message: Uint8Array): void {
    this.#parts.sendOwner(message, this.micros);
  }

  switchReceivers(on: boolean): void {
    this.#sleep.note(!on, this.micros);
  }

  callImport(ticket: number, call: HostCall): void {
    this.#requests.callImport(ticket, call);
  }

  reboot(): void {
    this.#requests.reboot();
  }
}
