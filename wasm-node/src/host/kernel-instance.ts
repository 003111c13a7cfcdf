import { REVOCATION_BYTES } from "@ambience/caplets";
import { type FrameVerdict, frameVerdicts } from "../frame-head.ts";
import {
  answerOf,
  type GuestCall,
  guestMessage,
  type HostAnswer,
  type HostCall,
  statusOf,
} from "./gateway.ts";
import type { GroupHost, GroupLimits } from "./group-instance.ts";
import { GroupSet } from "./group-set.ts";
import type { WasmImage } from "./image.ts";
import type { Memory } from "./memory.ts";
import type { MemoryPool } from "./memory-pool.ts";
import { Program } from "./program.ts";
import type { RevokedList } from "./revoked-list.ts";

/** All that a kernel has of the world. Links and neighbours go by their ids. */
export interface Surroundings extends GroupHost {
  readonly revoked: RevokedList;
  random(): number;
  sendFrame(link: number, neighbour: number, frame: Uint8Array): void;
  sendOwner(message: Uint8Array): void;
  /** Of a sleeper. Without it, the kernel ignores what comes while they are off. */
  switchReceivers?(on: boolean): void;
  /** Its answer goes to `answerImport`, once the kernel has returned. */
  callImport(ticket: number, call: HostCall): void;
  /** Asks to be replaced by a fresh instance. */
  reboot(): void;
}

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

/** What kernel/ports/wasm/kernel.cpp exports. */
interface KernelExports {
  reserve_table(size: number): number;
  boot(): void;
  reserve_input(size: number): number;
  receive_frame(link: number, neighbour: number): number;
  receive_owner(): void;
  receive_guest(
    ticket: number,
    instance: number,
    procedure: number,
    credentialsSize: number,
    withinMicros: number,
  ): void;
  receive_import_answer(ticket: number, status: number): void;
  adopt(): number;
  is_adopting(): number;
  poll(): number;
}

/** One life of one node: the kernel's wasm instance and those of its groups. */
export class KernelInstance {
  readonly #program: Program<KernelExports>;
  readonly #memory: Memory;
  readonly #groups: GroupSet;
  readonly #revoked: RevokedList;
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
    this.#revoked = surroundings.revoked;
    const ae = this.#imports(surroundings);
    this.#program = new Program(image.kernel, { ae }, pool);
    this.#memory = this.#program.memory;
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
    return this.#run(({ poll, is_adopting }) => {
      const next = poll();
      if (this.#adoption && !is_adopting()) this.#endAdoption();
      return next;
    });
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
    this.#revoked.follow(image);
    this.#write(this.#slotsAt, this.#revoked.slots);
  }

  receiveFrame(link: number, neighbour: number, frame: Uint8Array): FrameVerdict {
    let verdict: FrameVerdict | undefined;
    this.#offer(frame, ({ receive_frame }) => {
      verdict = frameVerdicts[receive_frame(link, neighbour)];
    });
    return verdict ?? "no memory";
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
      receive_import_answer(ticket, statusOf(answer)),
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

  #run<T>(work: (exports: KernelExports) => T): T {
    try {
      return this.#program.run(work);
    } finally {
      if (this.#hasEnded) this.end();
    }
  }

  /** A kernel with no room for its input loses it, as a real link would. */
  #offer(input: Uint8Array, receive: (exports: KernelExports) => void): boolean {
    return this.#run((exports) => {
      const address = exports.reserve_input(input.length);
      if (address === 0) return false;
      this.#write(address, input);
      receive(exports);
      return true;
    });
  }

  #write(address: number, bytes: Uint8Array): void {
    this.#memory.range(address, bytes.length)?.set(bytes);
  }

  #join(head: number, headSize: number, body: number, bodySize: number): Uint8Array {
    const joined = new Uint8Array(headSize + bodySize);
    joined.set(this.#memory.range(head, headSize) ?? []);
    joined.set(this.#memory.range(body, bodySize) ?? [], headSize);
    return joined;
  }

  #imports(surroundings: Surroundings) {
    type Parts = [head: number, headSize: number, body: number, bodySize: number];
    const inGroup = (group: number, address: number, size: number) =>
      this.#groups.at(group)?.memory.range(address, size);
    return {
      now: () => surroundings.now(),
      random: () => surroundings.random(),
      reboot: () => surroundings.reboot(),
      keep_revoked: (id: number) =>
        surroundings.revoked.add(this.#join(id, REVOCATION_BYTES, 0, 0)),
      send_frame: (link: number, neighbour: number, ...parts: Parts) =>
        surroundings.sendFrame(link >>> 0, neighbour >>> 0, this.#join(...parts)),
      switch_receivers: (on: number) => surroundings.switchReceivers?.(on !== 0),
      send_owner: (...parts: Parts) => {
        if (this.#overheard) this.#overheard.push(this.#join(...parts));
        else surroundings.sendOwner(this.#join(...parts));
      },
      answer_guest: (ticket: number, status: number, result: number, size: number) =>
        this.#answerGuest(ticket, answerOf(status, this.#join(result, size, 0, 0))),
      call_import: (
        ticket: number,
        instance: number,
        procedure: number,
        withinMicros: number,
        start: number,
        size: number,
      ) =>
        surroundings.callImport(ticket, {
          instance: instance >>> 0,
          procedure: procedure >>> 0,
          arguments: this.#join(start, size, 0, 0),
          withinMicros,
        }),
      start_group: (group: number, ...limits: GroupLimits) =>
        this.#groups.start(group, limits).mailbox,
      has_same_code: (running: number, next: number) => this.#groups.hasSameCode(running, next),
      switch_groups: (keptFrom: number, count: number) => {
        this.#groups.switchOver([...new Uint32Array(this.#join(keptFrom, 4 * count, 0, 0).buffer)]);
        this.#adoption?.onSwitch?.();
      },
      run_group: (group: number) => this.#groups.at(group)?.runTurn() ?? false,
      crash_site: (group: number, to: number) => {
        const site = this.#groups.at(group)?.crashSite;
        if (site) this.#write(to, site);
      },
      read_group: (group: number, address: number, to: number, size: number) =>
        copy(inGroup(group, address, size), this.#memory.range(to, size)),
      write_group: (group: number, address: number, from: number, size: number) =>
        copy(this.#memory.range(from, size), inGroup(group, address, size)),
    };
  }
}

function copy(from: Uint8Array | undefined, to: Uint8Array | undefined): boolean {
  if (!from || !to) return false;
  to.set(from);
  return true;
}
