// An nRF52833 as a probe sees it: flash, and a debug port on two wires.

export const FLASH_SIZE = 512 * 1024;
export const RAM = { start: 0x2000_0000, end: 0x2002_0000 };
export const ACK = { ok: 1, fault: 4, none: 7 };

const DEBUG_PORT_ID = 0x2ba0_1477;
const POWER_REQUESTS = 0x5000_0000;

export class ChipModel {
  /** Starts with another program in it, so that writing without erasing shows. */
  readonly flash = new Uint8Array(FLASH_SIZE).fill(0x5a);
  running = true;
  /** Makes the memory access port fault, as access port protection does. */
  locked = false;

  #line: "unknown" | "reset" | "active" = "unknown";
  #highBits = 0;
  #control = 0;
  #powered = false;
  #stickyError = false;
  #select = 0xff00_00f0;
  #csw = 0;
  #address = 0;

  get debugPowered() {
    return this.#control !== 0;
  }

  erase() {
    this.flash.fill(0xff);
  }

  /** Programming can only clear bits. */
  program(address: number, bytes: number[]) {
    bytes.forEach((byte, index) => {
      this.flash[address + index] &= byte;
    });
  }

  /** The probe has used the wires for itself, so the host can assume nothing about the port. */
  forgetHost() {
    this.#line = "unknown";
    this.#control = 0;
    this.#select = 0xff00_00f0;
    this.#csw = 0;
  }

  /** At least 50 high bits and then two low ones reset the line. */
  clockBits(bits: number[]) {
    bits.forEach((bit, index) => {
      if (bit === 0 && this.#highBits >= 50) this.#line = bits[index + 1] ? "unknown" : "reset";
      this.#highBits = bit ? this.#highBits + 1 : 0;
    });
  }

  /** `request` has the port in bit 0, reading in bit 1, and the register in bits 2 and 3. */
  transfer(request: number, value: number): { ack: number; value?: number } {
    const [accessPort, reading, register] = [request & 1, (request & 2) !== 0, request & 0xc];
    if (this.#line === "reset" && request === 2) this.#line = "active";
    if (this.#line !== "active") return { ack: ACK.none };
    if (!accessPort) {
      return { ack: ACK.ok, value: this.#debugPort(register, reading ? undefined : value) };
    }
    const result = this.#accessPort(register, reading ? undefined : value);
    this.#stickyError ||= result === undefined;
    return this.#stickyError ? { ack: ACK.fault } : { ack: ACK.ok, value: result };
  }

  #debugPort(register: number, written?: number) {
    if (written === undefined) {
      if (register === 0) return DEBUG_PORT_ID;
      // Power comes up only after the first look.
      const status = this.#powered ? this.#control | (this.#control << 1) : this.#control;
      this.#powered = this.#control === POWER_REQUESTS;
      return status >>> 0;
    }
    if (register === 0 && written & 4) this.#stickyError = false;
    if (register === 4) [this.#control, this.#powered] = [written & POWER_REQUESTS, false];
    if (register === 8) this.#select = written;
    return 0;
  }

  /** Undefined is a fault. Only what reading flash takes is modelled. */
  #accessPort(register: number, written?: number) {
    if (this.locked || !this.#powered || this.#select !== 0) return undefined;
    if (written !== undefined) {
      if (register === 0) this.#csw = written;
      else if (register === 4) this.#address = written;
      else return undefined;
      return 0;
    }
    const address = this.#address;
    const wordAccess = (this.#csw & 7) === 2 && address % 4 === 0;
    if (register !== 0xc || !wordAccess || address >= FLASH_SIZE) return undefined;
    // Arm promises to carry only through the low ten bits.
    if ((this.#csw & 0x30) === 0x10) this.#address = (address & ~0x3ff) | ((address + 4) & 0x3ff);
    return new DataView(this.flash.buffer).getUint32(address, true);
  }
}
