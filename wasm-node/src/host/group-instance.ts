import { crashSiteOf } from "./crash-site.ts";
import { Memory } from "./memory.ts";
import type { MemoryPool } from "./memory-pool.ts";
import { Program } from "./program.ts";
import type { SwappableModule } from "./swappable.ts";

/** Of a group that its table leaves no room to start. It crashes, and not its kernel. */
const NO_MAILBOX = 0;

/** What kernel/ports/wasm/group.cpp exports. */
interface GroupExports {
  __stack_pointer: WebAssembly.Global;
  start(...limits: GroupLimits): number;
  turn(): void;
}

export type GroupLimits = [memoryBytes: number, watchdogMilliseconds: number];

interface GroupClock {
  now: () => number;
  /** Tells the clock that the node has computed for this long, by the count of its fuel. */
  spend: (micros: number) => void;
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

  constructor(code: SwappableModule, limits: GroupLimits, host: GroupHost, pool: MemoryPool) {
    const ae = { now: host.now, spend: host.spend };
    const imports = { ae, hardware: host.hardware?.(this.memory) ?? {} };
    this.#program = new Program(code, this.memory, imports, pool);
    this.#codeShift = code.codeShift;
    this.mailbox = this.#start(limits);
  }

  /** False if the group trapped, or overflowed the engine's own stack. */
  runTurn(): boolean {
    if (this.mailbox === NO_MAILBOX) return false;
    const exports = this.#program.enter();
    try {
      exports.turn();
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
