import { hostStorage, idOf } from "@ambience/manifest-model";
import { Flash, type FlashBacking } from "../host/flash.ts";
import type { GuestCall, HostAnswer, HostCall } from "../host/gateway.ts";
import { allOf, type Hardware } from "../host/hardware.ts";
import { loadImage, loadReplacement, type WasmImage } from "../host/image.ts";
import { LEAST_DOWN_MICROS, type Surroundings } from "../host/kernel-abi.ts";
import { KernelInstance } from "../host/kernel-instance.ts";
import { MemoryPool } from "../host/memory-pool.ts";
import { PanelScreen } from "../host/panel-screen.ts";
import { type RevokedBacking, RevokedList } from "../host/revoked-list.ts";
import { type Named, Names } from "../names.ts";
import { type Replacement, replacementOf } from "../replacement.ts";
import { Guests } from "./guests.ts";

/** A timer may fire a little early. */
export const REBOOT_MILLISECONDS = LEAST_DOWN_MICROS / 1000 + 10;
/** How long a busy node keeps the thread before sockets and timers get their turn. */
const SLICE_MICROS = 10_000;
/** `setTimeout` fires at once for more than this. */
const LONGEST_TIMER_MILLISECONDS = 2 ** 31 - 1;

export interface LiveNodeOptions {
  /** It needs only the names of its networks and neighbours. */
  plan: Named;
  image: Uint8Array;
  /** A browser has few, so its nodes share one pool. */
  memories?: MemoryPool;
  /** A link may lose a frame. The kernel sends it again. */
  sendFrame(network: string, neighbour: string, frame: Uint8Array): void;
  sendOwner(message: Uint8Array): void;
  /** Without it, the node's storage lasts as long as this object does. */
  storage?: FlashBacking;
  /** The same goes for the tokens that its owner revokes. */
  revoked?: RevokedBacking;
  /** Without it, a call to an import ends in `failed`. */
  serveImport?: (call: HostCall) => Promise<HostAnswer>;
}

export interface LiveReplacement {
  node: string;
  plan: Named;
  image: Uint8Array;
  /** For a node that must restart. Resolves once that would cut no call short. */
  drain?(): Promise<unknown>;
  /** From here on, the node runs the new image. It must not call into the node. */
  onSwitch?(): void;
}

/** One wasm image on the real clock: the node in a tab, or under Node.js. */
export class LiveNode {
  /** Only a `browser` node draws on it. */
  readonly screen = new PanelScreen();
  readonly #options: LiveNodeOptions;
  readonly #memories: MemoryPool;
  readonly #names: Names;
  readonly #hardware: Hardware;
  readonly #revoked: RevokedList;
  readonly #guests = new Guests((call) => this.#offerGuest(call));
  /** What it runs, or will when it next boots. */
  #image: WasmImage;
  #file: Uint8Array;
  #onBootOver: (() => void) | undefined;
  #kernel: KernelInstance | undefined;
  #bootedAt = 0;
  #timer: ReturnType<typeof setTimeout> | undefined;
  #isPollQueued = false;
  #isStopped = false;

  static async start(options: LiveNodeOptions): Promise<LiveNode> {
    return new LiveNode(options, await loadImage(options.image));
  }

  private constructor(options: LiveNodeOptions, image: WasmImage) {
    this.#options = options;
    this.#image = image;
    this.#file = options.image;
    this.#memories = options.memories ?? new MemoryPool();
    this.#names = new Names(options.plan);
    this.#hardware = allOf([this.screen, new Flash(hostStorage, { backing: options.storage })]);
    this.#revoked = new RevokedList(image, options.revoked);
    this.#boot();
  }

  receiveFrame(network: string, neighbour: string, frame: Uint8Array): void {
    this.#kernel?.receiveFrame(idOf(network), idOf(neighbour), frame);
    this.#pollSoon();
  }

  receiveOwner(message: Uint8Array): void {
    this.#kernel?.receiveOwner(message);
    this.#pollSoon();
  }

  /** A node that is restarting answers `busy`, unless that is for a new image. */
  callAsGuest(call: GuestCall): Promise<HostAnswer> {
    return this.#guests.call(call);
  }

  /**
   * Resolves once the node runs the new image. If it rejects, the node runs on as it was. Give it one
   * image at a time.
   */
  async replace(next: LiveReplacement): Promise<Replacement> {
    const image = await loadReplacement(next.image, next.node);
    const how = replacementOf(this.#file, next.image);
    this.#names.add(next.plan);
    if (how.kind === "restart") await this.#guests.whileAway(() => this.#restartInto(image, next));
    else if (how.kind === "none" || !this.#kernel) this.#install(image, next);
    else await this.#adopt(this.#kernel, image, next);
    return how;
  }

  #install(image: WasmImage, next: LiveReplacement): void {
    [this.#image, this.#file] = [image, next.image];
    if (this.#kernel) this.#kernel.takeRevoked(image);
    else this.#revoked.follow(image);
    next.onSwitch?.();
  }

  /** A node that crashes on the way boots the new image. */
  async #adopt(kernel: KernelInstance, image: WasmImage, next: LiveReplacement): Promise<void> {
    let hasSwitched = false;
    const onSwitch = () => {
      if (!hasSwitched) next.onSwitch?.();
      hasSwitched = true;
    };
    await new Promise<void>((onEnd) => {
      kernel.adopt(image, { onSwitch, onEnd });
      [this.#image, this.#file] = [image, next.image];
      this.#pollSoon();
    });
    onSwitch();
  }

  async #restartInto(image: WasmImage, next: LiveReplacement): Promise<void> {
    await next.drain?.();
    if (this.#isStopped) return;
    this.restart();
    this.#install(image, next);
    await new Promise<void>((resolve) => {
      this.#onBootOver = resolve;
    });
  }

  #offerGuest(call: GuestCall): Promise<HostAnswer> {
    return new Promise((resolve) => {
      if (!this.#kernel) return resolve({ ok: false, error: "busy" });
      this.#kernel.callAsGuest(call, Math.floor(Date.now() / 1000), resolve);
      this.#pollSoon();
    });
  }

  /** Loses all of the node's state, as a power cycle does. */
  restart(): void {
    this.#halt();
    this.#isStopped = false;
    this.#timer = setTimeout(() => this.#boot(), REBOOT_MILLISECONDS);
  }

  stop(): void {
    this.#isStopped = true;
    this.#halt();
    this.#onBootOver?.();
  }

  #halt(): void {
    clearTimeout(this.#timer);
    this.#kernel?.end();
    this.#kernel = undefined;
    this.#hardware.reset();
  }

  #now(): number {
    return Math.floor((performance.now() - this.#bootedAt) * 1000);
  }

  #boot(): void {
    const { sendFrame, sendOwner } = this.#options;
    this.#bootedAt = performance.now();
    // Output leaves in a microtask, so that a listener which answers cannot re-enter the kernel.
    const surroundings: Surroundings = {
      isVirtual: false,
      now: () => this.#now(),
      spend: () => {},
      hardware: (memory) => this.#hardware.imports({ memory, spend: () => {} }),
      revoked: this.#revoked,
      random: () => crypto.getRandomValues(new Uint32Array(1))[0] ?? 0,
      sendFrame: (link, to, frame) =>
        queueMicrotask(() => sendFrame(this.#names.of(link), this.#names.of(to), frame.slice())),
      sendOwner: (message) => queueMicrotask(() => sendOwner(message)),
      callImport: (ticket, call) => void this.#serveImport(ticket, call),
      reboot: () => this.restart(),
    };
    this.#kernel = new KernelInstance(this.#image, surroundings, this.#memories);
    this.#pollSoon();
    this.#onBootOver?.();
  }

  async #serveImport(ticket: number, call: HostCall): Promise<void> {
    const asker = this.#kernel;
    const failed: HostAnswer = { ok: false, error: "failed" };
    const answer = (await this.#options.serveImport?.(call).catch(() => failed)) ?? failed;
    if (this.#kernel !== asker) return;
    asker?.answerImport(ticket, answer);
    this.#pollSoon();
  }

  #pollSoon(): void {
    if (this.#isPollQueued) return;
    this.#isPollQueued = true;
    queueMicrotask(() => {
      this.#isPollQueued = false;
      this.#poll();
    });
  }

  #poll(): void {
    const sliceEnd = this.#now() + SLICE_MICROS;
    let next = 0;
    while (this.#kernel && next <= this.#now() && this.#now() < sliceEnd) {
      next = this.#kernel.poll();
    }
    if (!this.#kernel) return;
    clearTimeout(this.#timer);
    const delay = Math.min(Math.max(0, next - this.#now()) / 1000, LONGEST_TIMER_MILLISECONDS);
    this.#timer = setTimeout(() => this.#poll(), Math.ceil(delay));
  }
}
