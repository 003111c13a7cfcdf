import { statusOf } from "../call-status.ts";
import { type FrameVerdict, frameVerdicts } from "../frame-head.ts";
import { type GuestCall, guestMessage, type HostAnswer } from "./gateway.ts";
import { GroupSet } from "./group-set.ts";
import type { WasmImage } from "./image.ts";
import {
  type KernelExports,
  kernelImports,
  type Life,
  type Surroundings,
  switchLife,
} from "./kernel-abi.ts";
import { Memory } from "./memory.ts";
import type { MemoryPool } from "./memory-pool.ts";
import { Program } from "./program.ts";

/** Neither may call into the node. */
export interface AdoptionListener {
  /** From here on, the node runs the new image's table and groups. */
  onSwitch?(): void;
  /** The node has announced the new identity, or else this life of it has ended. */
  onEnd?(): void;
}

/** Why a kernel refuses an image, in the order of `adoption_verdict` after `begun`. */
const refusals = [
  "its table is malformed",
  "it needs a restart",
  "the node is being replaced or drained already",
  "the kernel has no room for its table",
];

/** One life of one node: the kernel's wasm instance and those of its groups. */
export class KernelInstance {
  readonly #program: Program<KernelExports>;
  readonly #memory = new Memory();
  readonly #groups: GroupSet;
  readonly #surroundings: Surroundings;
  readonly #life: Life;
  #slotsAt = 0;
  #adoption: AdoptionListener | undefined;
  /** While it is set, the owner's messages go here instead. */
  #overheard: Uint8Array[] | undefined;
  readonly #guests = new Map<number, (answer: HostAnswer) => void>();
  #lastGuest = 0;
  #hasEnded = false;

  /** The node announces itself at once. Its groups start in the first `poll`. */
  constructor(image: WasmImage, surroundings: Surroundings, pool: MemoryPool) {
    this.#groups = new GroupSet(image, surroundings, pool);
    this.#surroundings = surroundings;
    this.#life = {
      surroundings,
      groups: this.#groups,
      memory: this.#memory,
      sendOwner: (message) => {
        if (this.#overheard) this.#overheard.push(message);
        else surroundings.sendOwner(message);
      },
      answerGuest: (ticket, answer) => this.#answerGuest(ticket, answer),
      onSwitch: () => this.#adoption?.onSwitch?.(),
    };
    this.#program = new Program(image.kernel, this.#memory, { ae: kernelImports }, pool);
    this.#run(({ reserve_table, boot }) => {
      const [{ table }, { slots }] = [image, surroundings.revoked];
      const address = reserve_table(table.length + slots.length);
      this.#write(address, table);
      this.#slotsAt = address + table.length;
      this.#write(this.#slotsAt, slots);
      boot();
    });
  }

  /** Does what is due. Returns when to poll again, unless input comes first: perhaps never. */
  poll(): number {
    const exports = this.#program.enter();
    const outer = switchLife(this.#life);
    try {
      const next = exports.poll(this.#surroundings.now());
      if (this.#adoption && !exports.is_adopting()) this.#endAdoption();
      return next;
    } finally {
      this.#leave(outer);
    }
  }

  /** Its polls do the rest. It throws if the kernel refuses the image, and nothing has changed. */
  adopt(image: WasmImage, listener: AdoptionListener): void {
    const earlier = this.#groups.next;
    let verdict = refusals.length;
    this.#groups.next = image;
    this.#offer(image.table, ({ adopt }) => {
      verdict = adopt();
    });
    if (verdict !== 0) {
      this.#groups.next = earlier;
      throw new Error(`The node refuses the image: ${refusals[verdict - 1]}.`);
    }
    this.#adoption = listener;
    this.takeRevoked(image);
  }

  /** Refuses that image's revoked tokens too. */
  takeRevoked(image: WasmImage): void {
    const { revoked } = this.#surroundings;
    revoked.follow(image);
    this.#write(this.#slotsAt, revoked.slots);
  }

  receiveFrame(link: number, neighbour: number, frame: Uint8Array): FrameVerdict {
    const exports = this.#program.enter();
    const outer = switchLife(this.#life);
    try {
      if (!this.#putInput(exports, frame)) return "no memory";
      return frameVerdicts[exports.receive_frame(link, neighbour)] ?? "no memory";
    } finally {
      this.#leave(outer);
    }
  }

  /** `onAnswer` hears once, perhaps from within the kernel, which it must not call. */
  callAsGuest(call: GuestCall, unixSeconds: number, onAnswer: (answer: HostAnswer) => void): void {
    this.#lastGuest = (this.#lastGuest + 1) | 0;
    const ticket = this.#lastGuest;
    this.#guests.set(ticket, onAnswer);
    const { instance, procedure, credentials, withinMicros } = call;
    const isTaken = this.#offer(guestMessage(call, unixSeconds), ({ receive_guest }) =>
      receive_guest(ticket, instance, procedure, credentials.length, withinMicros),
    );
    if (!isTaken) this.#answerGuest(ticket, { ok: false, error: "busy" });
  }

  answerImport(ticket: number, answer: HostAnswer): void {
    const result = answer.ok ? answer.result : new TextEncoder().encode(answer.why ?? answer.error);
    const isTaken = this.#offer(result, ({ receive_import_answer }) =>
      receive_import_answer(ticket, statusOf(answer.ok ? undefined : answer.error)),
    );
    if (!isTaken && answer.ok) this.answerImport(ticket, { ok: false, error: "too_large" });
  }

  /** False if the kernel had no room for it. */
  receiveOwner(message: Uint8Array): boolean {
    return this.#offer(message, ({ receive_owner }) => receive_owner());
  }

  /** Asks on the owner's channel, and then puts the kernel's memory back as it was. */
  inspect(question: Uint8Array): Uint8Array[] {
    const answers: Uint8Array[] = [];
    const before = this.#memory.bytes.slice();
    this.#overheard = answers;
    this.receiveOwner(question);
    this.#overheard = undefined;
    this.#memory.bytes.fill(0, before.length).set(before);
    return answers;
  }

  /** Gives its memories back. A kernel that is asking to be rebooted keeps them until it returns. */
  end(): void {
    this.#hasEnded = true;
    for (const ticket of this.#guests.keys())
      this.#answerGuest(ticket, { ok: false, error: "crashed" });
    this.#endAdoption();
    if (this.#program.isRunning) return;
    this.#program.end();
    this.#groups.end();
  }

  #endAdoption(): void {
    const listener = this.#adoption;
    this.#adoption = undefined;
    listener?.onEnd?.();
  }

  #answerGuest(ticket: number, answer: HostAnswer): void {
    const onAnswer = this.#guests.get(ticket);
    this.#guests.delete(ticket);
    onAnswer?.(answer);
  }

  /** `poll` and `receiveFrame`, which every call takes, do the same without a closure. */
  #run<T>(work: (exports: KernelExports) => T): T {
    const exports = this.#program.enter();
    const outer = switchLife(this.#life);
    try {
      return work(exports);
    } finally {
      this.#leave(outer);
    }
  }

  #leave(outer: Life): void {
    switchLife(outer);
    this.#program.leave();
    if (this.#hasEnded) this.end();
  }

  #offer(input: Uint8Array, receive: (exports: KernelExports) => void): boolean {
    return this.#run((exports) => {
      const hasRoom = this.#putInput(exports, input);
      if (hasRoom) receive(exports);
      return hasRoom;
    });
  }

  /** A kernel with no room for its input loses it, as a real link would. */
  #putInput(exports: KernelExports, input: Uint8Array): boolean {
    const address = exports.reserve_input(input.length, this.#surroundings.now());
    if (address !== 0) this.#write(address, input);
    return address !== 0;
  }

  #write(address: number, bytes: Uint8Array): void {
    this.#memory.bytes.set(bytes, address >>> 0);
  }
}
