// An ST-LINK/V2-1 or V3: commands of 16 bytes, then data or a bare reply.

import { type ChipModel, hex } from "./chip-model.ts";
import { ACK } from "./debug-port-model.ts";
import { UsbModel, word } from "./usb-model.ts";

export interface StlinkOptions {
  /** Four characters. Without it, the probe was never told its board. */
  boardId?: string;
  serialNumber?: string;
  /** As in "V2J37". */
  version?: { hardware: 2 | 3; debug: number };
}

const MODE = { update: 0, storage: 1, debug: 2 };
const STATUS = { ok: 0x80, noChip: 0x09, badPort: 0x1d };
const STATUS_OF_ACK = {
  [ACK.ok]: STATUS.ok,
  [ACK.wait]: 0x10,
  [ACK.fault]: 0x11,
  [ACK.none]: 0x16,
};
const MAX_TRANSFER = 6144;
const DEBUG_PORT = 0xffff;
/** By command, the size of an access. */
const READS = { 7: 4, 12: 1, 71: 2 };
const WRITES = { 8: 4, 13: 1, 72: 2 };

const padded = (length: number, ...bytes: number[]) =>
  Array.from({ length }, (_, index) => bytes[index] ?? 0);

export class StlinkModel<Chip extends ChipModel = ChipModel> extends UsbModel<Chip> {
  readonly vendorId = 0x0483;
  readonly productId: number;
  readonly packetSize: number;
  readonly serialNumber: string;
  readonly version: { hardware: number; debug: number };
  boardId: string | undefined;
  volts = 3.25;
  mode = MODE.storage;
  /** What it says of an access that faults, which differs between firmwares. */
  faultStatus = STATUS_OF_ACK[ACK.fault];
  protected readonly interfaces = [
    { interfaceNumber: 0, interfaceClass: 0xff, endpoint: 1 },
    { interfaceNumber: 1, interfaceClass: 0x08, endpoint: 3 },
  ];
  #lastAccess = { status: STATUS.ok, address: 0 };
  /** A write whose data has not all come. */
  #write?: { command: Buffer; data: number[] };

  constructor(
    chip: Chip,
    { boardId, serialNumber, version = { hardware: 2, debug: 37 } }: StlinkOptions,
  ) {
    super(chip);
    this.boardId = boardId;
    this.serialNumber = serialNumber ?? `066DFF${boardId ?? "0000"}50755187121723`;
    this.version = version;
    [this.productId, this.packetSize] = version.hardware === 3 ? [0x374e, 512] : [0x374b, 64];
  }

  protected get takesInput() {
    return this.replies.length === 0;
  }

  protected restartFirmware() {
    this.#write = undefined;
    this.mode = MODE.storage;
  }

  protected spoil(reply: number[]) {
    reply.push(0xee);
  }

  protected execute(bytes: Buffer) {
    if (this.#write !== undefined) return this.#takeData(this.#write, bytes);
    if (bytes.length !== 16) throw new Error(`sent a command of ${bytes.length} bytes`);
    const reply = bytes[0] === 0xf2 ? this.#debugCommand(bytes) : this.#generalCommand(bytes);
    if (reply !== undefined) this.replies.push(reply);
  }

  #generalCommand(command: Buffer) {
    const { hardware, debug } = this.version;
    const ids = word((this.productId << 16) | this.vendorId);
    if (command[0] === 0xf1) {
      const version = (hardware << 12) | (hardware === 2 ? (debug << 6) | 26 : 0);
      return [version >> 8, version & 0xff, ...ids];
    }
    if (command[0] === 0xfb && hardware === 3) return [hardware, 0, debug, 3, 0, 0, 0, 0, ...ids];
    if (command[0] === 0xf5) return [this.mode, 0];
    if (command[0] === 0xf7) return [...word(1500), ...word(Math.round((1500 * this.volts) / 2.4))];
    if (command[0] !== 0xf3 || command[1] !== 0x07) throw unknown(command);
    this.mode = MODE.storage;
    return undefined;
  }

  #debugCommand(command: Buffer) {
    if (this.mode === MODE.update) throw new Error("did not leave the update mode");
    const isV3 = this.version.hardware === 3;
    switch (command[1]) {
      case 0x21:
        this.debugPort.transfer(0x4, 0);
        this.mode = MODE.storage;
        return undefined;
      case 0x30:
        if (command[2] !== 0xa3) throw unknown(command);
        return padded(2, this.#enterSwd());
      case 0x3c:
        if (command[2] === 2) this.chip.reset();
        else this.chip.holdReset(command[2] === 0);
        return padded(2, STATUS.ok);
      case 0x43: // The clock's divider
        if (isV3) throw unknown(command);
        return padded(2, STATUS.ok);
      case 0x56:
        this.#requireFirmware(command, 36, 6);
        return padded(128, STATUS.ok, 0, ...Buffer.from(this.boardId ?? ""));
      case 0x61: // The clock, in kHz
        if (!isV3) throw unknown(command);
        return [STATUS.ok, 0, 0, 0, ...word(1000)];
      case 0x62: // The clock, and those that it can have
        if (!isV3) throw unknown(command);
        return padded(52, ...[STATUS.ok, 1000, 3, 8000, 3300, 1000].flatMap(word));
      case 0x63: // The probe's own clock
        if (!isV3) throw unknown(command);
        return padded(8, STATUS.ok);
      default:
        if (this.mode !== MODE.debug) throw new Error("reached for the chip outside debug mode");
        return this.#chipCommand(command);
    }
  }

  #chipCommand(command: Buffer) {
    if (command[1] in READS) return this.#accessMemory(command, READS[command[1]]);
    if (command[1] in WRITES) {
      this.#checkRange(command, WRITES[command[1]]);
      this.#write = { command, data: [] };
      return undefined;
    }
    switch (command[1]) {
      case 0x3e:
        return padded(12, ...word(this.#lastAccess.status), ...word(this.#lastAccess.address));
      case 0x45:
      case 0x46: {
        this.#requireFirmware(command, 24, 0);
        const [port, register] = [command.readUInt16LE(2), command.readUInt16LE(4)];
        const written = command[1] === 0x46 ? command.readUInt32LE(6) : undefined;
        const { ack, value } = this.#register(port, register, written);
        return written === undefined
          ? [...word(STATUS_OF_ACK[ack]), ...word(value)]
          : padded(2, STATUS_OF_ACK[ack]);
      }
      case 0x4b: // Open an access port
      case 0x4c: // Close it
        this.#requireFirmware(command, 28, 0);
        return padded(2, command[2] <= 8 ? STATUS.ok : STATUS.badPort);
      default:
        throw unknown(command);
    }
  }

  #enterSwd() {
    this.mode = MODE.debug;
    this.debugPort.clockBits([...Array(56).fill(1), 0, 0]);
    // Read its id, ask for power, and look twice.
    const steps = [[0x2], [0x4, 0x5000_0000], [0x6], [0x6]];
    const answered = steps.every(
      ([request, value]) => this.debugPort.transfer(request, value).ack === ACK.ok,
    );
    return answered ? STATUS.ok : STATUS.noChip;
  }

  #register(port: number, register: number, written?: number) {
    const request = (register & 0xc) | (written === undefined ? 2 : 0);
    if (port === DEBUG_PORT) return this.debugPort.transfer(request, written);
    const selected = this.debugPort.transfer(0x8, (port << 24) | (register & 0xf0));
    return selected.ack === ACK.ok ? this.debugPort.transfer(request | 1, written) : selected;
  }

  #takeData({ command, data }: { command: Buffer; data: number[] }, bytes: Buffer) {
    data.push(...bytes);
    if (data.length < command.readUInt16LE(6)) return;
    this.#write = undefined;
    this.#accessMemory(command, WRITES[command[1]], Buffer.from(data));
  }

  /** A read answers in full even if it failed, with leftovers. Only the next status tells. */
  #accessMemory(command: Buffer, size: number, written?: Buffer) {
    const { start, length } = this.#checkRange(command, size);
    const bytes = Buffer.alloc(length, 0xcd);
    let { ack } = this.#register(0, 0x0, 0x2300_0010 | (size >> 1));
    let address = start;
    for (; ack === ACK.ok && address < start + length; address += size) {
      if (address === start || address % 1024 === 0) ack = this.#register(0, 0x4, address).ack;
      if (ack !== ACK.ok) break;
      const shift = 8 * (address % 4);
      const answer = written
        ? this.debugPort.transfer(0xd, (written.readUIntLE(address - start, size) << shift) >>> 0)
        : this.debugPort.transfer(0xf);
      ack = answer.ack;
      if (ack !== ACK.ok) break;
      bytes.writeUIntLE((answer.value >>> shift) % 2 ** (8 * size), address - start, size);
    }
    const status = ack === ACK.fault ? this.faultStatus : STATUS_OF_ACK[ack];
    this.#lastAccess = { status, address };
    return [...bytes];
  }

  #checkRange(command: Buffer, size: number) {
    const [start, length] = [command.readUInt32LE(2), command.readUInt16LE(6)];
    if (start % size || length % size) throw new Error(`made an unaligned access at ${hex(start)}`);
    if (length === 0 || length > (size === 1 ? this.packetSize : MAX_TRANSFER)) {
      throw new Error(`asked for a transfer of ${length} bytes`);
    }
    return { start, length };
  }

  #requireFirmware(command: Buffer, v2: number, v3: number) {
    if (this.version.debug < (this.version.hardware === 3 ? v3 : v2)) throw unknown(command);
  }
}

function unknown(command: Buffer) {
  return new Error(`sent the command ${command.toString("hex", 0, 3)}, which this firmware lacks`);
}
