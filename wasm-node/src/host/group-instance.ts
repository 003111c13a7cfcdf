import { crashSiteOf } from "./crash-site.ts";
import { Memory } from "./memory.ts";
import type { MemoryPool } from "./memory-pool.ts";
import { Program } from "./program.ts";
import type { SwappableModule } from "./swappable.ts";

/** Of a group that its table leaves no room to start. It crashes, and not its kernel. */
const NO_MAILBOX = 0;
/** How long a group may go by its own fuel without asking. A trap loses no more of its time. */
const TRUSTED_MICROS = 100;

/** What kernel/ports/wasm/group.cpp exports. */
interface GroupExports {
  __stack_pointer: WebAssembly.Global;
  start(...limits: GroupLimits): number;
  /** Gives the microseconds that it has not passed to `spend`, if it keeps any back. */
  turn(now: number, trustedMicros: number): number | undefined;
}

export type GroupLimits = [memoryBytes: number, watchdogMilliseconds: number];

interface GroupClock {
  /** Whether only `spend`, and a device that takes time, move the clock during a turn. */
  readonly isVirtual: boolean;
  now(): number;
  /** Tells the clock that the node has computed for this long, by the count of its fuel. */
  spend(micros: number): void;
}

export interface GroupHost extends GroupClock {
  /** A simulated board's. The builder lets only a group of devices import it. */
  hardware?(memory: Memory): WebAssembly.ModuleImports;
}

/** One life of one group: a wasm instance whose memory nothing but the kernel can reach. */
export class GroupInstance {
  readonly memory = new Memory();
  /** Where its rings are. */
  readonly mailbox: number;
  /** Once it has crashed, as the kernel reads it. */
  crashSite: Uint8Array | undefined;
  readonly #program: Program<GroupExports>;
  readonly #codeShift: number;
  readonly #clock: GroupClock;
  readonly #trustedMicros: number;

  constructor(code: SwappableModule, limits: GroupLimits, host: GroupHost, pool: MemoryPool) {
    const ae = { now: () => host.now(), spend: (micros: number) => host.spend(micros) };
    const imports = { ae, hardware: host.hardware?.(this.memory) ?? {} };
    this.#program = new Program(code, this.memory, imports, pool);
    this.#codeShift = code.codeShift;
    this.#clock = host;
    this.#trustedMicros = host.isVirtual && !code.hasDevices ? TRUSTED_MICROS : 0;
    this.mailbox = this.#start(limits);
  }

  /** False if the group trapped, or overflowed the engine's own stack. */
  runTurn(): boolean {
    if (this.mailbox === NO_MAILBOX) return false;
    const exports = this.#program.enter();
    try {
      this.#clock.spend(exports.turn(this.#clock.now(), this.#trustedMicros) ?? 0);
      return true;
    } catch (error) {
      this.crashSite = crashSiteOf(error, exports.__stack_pointer.value, this.#codeShift);
      return false;
    } finally {
      this.#program.leave();
    }
  }

  end(): void {
    this.#program.end();
  }

  #start(limits: GroupLimits): number {
    const { start } = this.#program.enter();
    try {
      return start(...limits);
    } catch {
      return NO_MAILBOX;
    } finally {
      this.#program.leave();
    }
  }
}
