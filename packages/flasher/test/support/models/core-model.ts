// A Cortex-M core as a debugger sees it: halting, reset, registers, and the table that names it.

const AIRCR = 0xe000_ed0c;
const VTOR = 0xe000_ed08;
const DFSR = 0xe000_ed30;
const DHCSR = 0xe000_edf0;
const DCRSR = 0xe000_edf4;
const DCRDR = 0xe000_edf8;
const DEMCR = 0xe000_edfc;
const CPUID = 0xe000_ed00;
export const ROM_TABLE = 0xe00f_f000;
const SYSTEM_CONTROL = 0xe000_e000;
const REGISTER = { sp: 13, pc: 15, xpsr: 16 };
const HALTED_BY = { request: 1, breakpoint: 2, vectorCatch: 8 };

export interface CoreHost {
  reset(): void;
  /** The core leaves its reset vector. */
  boot(): void;
  wake(): void;
  vector(index: number): number;
}

/** The words that end a CoreSight component of Arm's. */
function identification(base: number, part: number, kind: number): [number, number][] {
  const bytes = [4, 0, 0, 0, part & 0xff, 0xb0 | (part >> 8), 0x0b, 0, 0x0d, kind << 4, 0x05, 0xb1];
  return bytes.map((byte, index) => [base + 0xfd0 + 4 * index, byte]);
}

export class CoreModel {
  /** `routine` is code that a debugger has put in RAM, which only a real emulator can run. */
  state: "program" | "halted" | "routine" | "in-reset" = "program";
  debugEnabled = false;
  /** Where its program has put the vectors. */
  vectorTable = 0;
  /** By the number that DCRSR gives them. */
  readonly registers = new Map<number, number>();
  readonly #host: CoreHost;
  readonly #constants: Map<number, number>;
  #demcr = 0;
  #data = 0;
  #haltReasons = 0;
  #wasReset = false;
  #atResetVector = false;

  constructor(host: CoreHost, cpuId: number) {
    this.#host = host;
    this.#constants = new Map([
      [CPUID, cpuId],
      [ROM_TABLE, (SYSTEM_CONTROL - ROM_TABLE + 3) >>> 0],
      ...identification(ROM_TABLE, 0x4c4, 0x1),
      ...identification(SYSTEM_CONTROL, 0x00c, 0xe),
    ]);
  }

  get catchesReset() {
    return (this.#demcr & 1) !== 0;
  }

  /** A system reset leaves the debug registers as they are. Only this clears them. */
  resetDebug() {
    this.debugEnabled = false;
    this.#demcr = 0;
  }

  enterReset() {
    this.state = "in-reset";
    this.#wasReset = true;
  }

  leaveReset() {
    this.registers.set(REGISTER.sp, this.#host.vector(0));
    this.registers.set(REGISTER.pc, (this.#host.vector(1) & ~1) >>> 0);
    this.registers.set(REGISTER.xpsr, 1 << 24);
    this.#atResetVector = true;
    if (this.debugEnabled && this.catchesReset) this.#halt(HALTED_BY.vectorCatch);
    else this.#resume();
  }

  hitBreakpoint() {
    this.#halt(HALTED_BY.breakpoint);
  }

  read(address: number): number {
    if (address === DCRDR) return this.#data;
    if (address === DEMCR) return this.#demcr;
    if (address === VTOR) return this.vectorTable;
    if (address === DFSR) return this.#haltReasons;
    if (address === AIRCR) return 0xfa05_0000;
    if (address !== DHCSR) return this.#constants.get(address) ?? 0;
    const halted = this.state === "halted" ? 0x2_0002 : 0;
    const reset = this.#wasReset ? 1 << 25 : 0;
    this.#wasReset = this.state === "in-reset";
    return Number(this.debugEnabled) | halted | reset | 0x1_0000;
  }

  write(address: number, value: number) {
    if (address === DCRDR) this.#data = value;
    if (address === DEMCR) this.#demcr = value;
    if (address === DFSR) this.#haltReasons &= ~value;
    if (address === DCRSR && this.state === "halted") this.#moveRegister(value);
    if (address === DHCSR && value >>> 16 === 0xa05f) this.#control(value);
    if (address === AIRCR && value >>> 16 === 0x05fa && value & 4) this.#host.reset();
  }

  #moveRegister(selector: number) {
    if (selector & 0x1_0000) this.registers.set(selector & 0x7f, this.#data);
    else this.#data = this.registers.get(selector & 0x7f) ?? 0;
  }

  #control(value: number) {
    this.debugEnabled = (value & 1) !== 0;
    if (this.state === "in-reset") return;
    if ((value & 3) === 3) this.#halt(HALTED_BY.request);
    else if (this.state === "halted") this.#resume();
  }

  #halt(reason: number) {
    if (this.state !== "halted") this.#haltReasons |= reason;
    this.state = "halted";
    this.#host.wake();
  }

  #resume() {
    const inRam = (this.registers.get(REGISTER.pc) ?? 0) >>> 29 === 1;
    const boots = this.#atResetVector && !inRam;
    this.state = inRam && this.state === "halted" ? "routine" : "program";
    this.#atResetVector = false;
    if (boots) this.#host.boot();
  }
}
