// An ST-LINK/V2-1 or V3. It drives the debug interface itself, and offers blocks of memory.

import { hex, littleEndian, pieces, viewOf, wordAt } from "../bytes.ts";
import { BY_FILE, FlashError } from "../flash-error.ts";
import { garbled } from "../usb/usb-errors.ts";
import {
  CLEAR_STICKY_ERRORS,
  DebugFault,
  INCREMENT_SPAN,
  type Probe,
  type Protocol,
} from "./probe.ts";
import { ST_VENDOR, StlinkLink, type Version } from "./stlink-link.ts";

const PRODUCTS = { v21: [0x374a, 0x374b, 0x3752], v3: [0x374e, 0x374f, 0x3753, 0x3754] };

const DEBUG = 0xf2;
const COMMAND = {
  mode: [0xf5],
  leaveUpdateMode: [0xf3, 0x07],
  read: [DEBUG, 0x07],
  write: [DEBUG, 0x08],
  leaveDebugMode: [DEBUG, 0x21],
  enterSwd: [DEBUG, 0x30, 0xa3],
  driveReset: [DEBUG, 0x3c],
  lastStatus: [DEBUG, 0x3e],
  setClockDivider: [DEBUG, 0x43],
  readRegister: [DEBUG, 0x45],
  writeRegister: [DEBUG, 0x46],
  openAccessPort: [DEBUG, 0x4b],
  boardId: [DEBUG, 0x56],
  setSwdKilohertz: [DEBUG, 0x61, 0, 0],
};
const MODE = { update: 0, debug: 2 };
/** Older firmware may report a fault as 0x01, an unknown error. */
const STATUS = { ok: 0x80, waits: [0x10, 0x14], busFaults: [0x01, 0x11, 0x15, 0x18, 0x19] };
const DEBUG_PORT = { number: 0xffff, abort: 0 };
const WAIT_RETRIES = 8;
/** Slow enough for a chip that runs from its 16 MHz oscillator, as it does after a reset. */
const CLOCK = { kilohertz: 1800, dividerOfV2: 1 };
/** Below this an STM32 cannot program a word at a time. */
const MIN_VOLTS = 2.7;

/** The firmware that first had each feature. */
const SINCE = {
  registers: { v2: 24, v3: 0 },
  accessPorts: { v2: 28, v3: 0 },
  boardId: { v2: 36, v3: 6 },
};

function has({ hardware, debug }: Version, since: { v2: number; v3: number }): boolean {
  return debug >= (hardware >= 3 ? since.v3 : since.v2);
}

export const stlink: Protocol = {
  slug: "stlink",
  windowsAdvice: "install ST's USB driver, STSW-LINK009",
  filters: [...PRODUCTS.v21, ...PRODUCTS.v3].map((productId) => ({
    vendorId: ST_VENDOR,
    productId,
  })),
  async connect(usb) {
    const link = new StlinkLink(usb);
    const { version, volts } = await link.open();
    if (!has(version, SINCE.registers)) {
      throw new FlashError(
        "old-firmware",
        `This board's ST-LINK firmware, V2J${version.debug}, is older than V2J${SINCE.registers.v2}.`,
        `Update it with ST's tool STSW-LINK007, or ${BY_FILE}.`,
      );
    }
    if (volts !== undefined && volts < MIN_VOLTS) {
      throw new FlashError(
        "no-target",
        `The chip has ${volts.toFixed(1)} V, and needs ${MIN_VOLTS} V.`,
        "Set the board's power jumper to ST-LINK, or try another USB port, and retry.",
      );
    }
    await leaveMode(link);
    return new Stlink(link, version, await readBoardId(link, version));
  },
};

async function leaveMode(link: StlinkLink): Promise<void> {
  const [mode] = await link.ask(COMMAND.mode, 2);
  if (mode === MODE.update) await link.send(COMMAND.leaveUpdateMode);
  if (mode === MODE.debug) await link.send(COMMAND.leaveDebugMode);
}

async function readBoardId(link: StlinkLink, version: Version): Promise<string | undefined> {
  if (!has(version, SINCE.boardId)) return undefined;
  const reply = await link.ask(COMMAND.boardId, 128);
  const id = new TextDecoder().decode(reply.subarray(2, 6));
  return reply[0] === STATUS.ok && /^[0-9A-F]{4}$/i.test(id) ? id : undefined;
}

class Stlink implements Probe {
  readonly boardId: string | undefined;
  readonly #link: StlinkLink;
  readonly #version: Version;

  constructor(link: StlinkLink, version: Version, boardId: string | undefined) {
    this.#link = link;
    this.#version = version;
    this.boardId = boardId;
  }

  async attach(): Promise<void> {
    await leaveMode(this.#link);
    await (this.#version.hardware >= 3
      ? this.#command([...COMMAND.setSwdKilohertz, ...littleEndian(CLOCK.kilohertz)], 8)
      : this.#command([...COMMAND.setClockDivider, CLOCK.dividerOfV2]));
    await this.#command(COMMAND.enterSwd);
    await this.#clearErrors();
    if (has(this.#version, SINCE.accessPorts)) await this.#command([...COMMAND.openAccessPort, 0]);
  }

  detach(): Promise<void> {
    return this.#link.send(COMMAND.leaveDebugMode);
  }

  async read(address: number, length: number): Promise<Uint8Array> {
    const bytes = new Uint8Array(length);
    for (const piece of pieces(address, length, INCREMENT_SPAN)) {
      const command = [...COMMAND.read, ...range(piece.address, piece.length)];
      await this.#access(async () => {
        bytes.set(await this.#link.ask(command, piece.length), piece.offset);
      });
    }
    return bytes;
  }

  async write(address: number, bytes: Uint8Array): Promise<void> {
    for (const piece of pieces(address, bytes.length, INCREMENT_SPAN)) {
      const command = [...COMMAND.write, ...range(piece.address, piece.length)];
      const data = bytes.subarray(piece.offset, piece.offset + piece.length);
      await this.#access(() => this.#link.send(command, data));
    }
  }

  async readAccessPort(port: number, register: number): Promise<number> {
    const command = [...COMMAND.readRegister, ...registerName(port, register)];
    return wordAt(await this.#command(command, 8), 4);
  }

  async writeAccessPort(port: number, register: number, value: number): Promise<void> {
    const name = registerName(port, register);
    await this.#command([...COMMAND.writeRegister, ...name, ...littleEndian(value)]);
  }

  async holdReset(held: boolean): Promise<void> {
    // Otherwise the next `attach` would leave debug mode, and with it let go of the pin.
    if (held) await leaveMode(this.#link);
    await this.#command([...COMMAND.driveReset, held ? 0 : 1]);
  }

  #clearErrors(): Promise<void> {
    return this.writeAccessPort(DEBUG_PORT.number, DEBUG_PORT.abort, CLEAR_STICKY_ERRORS);
  }

  /** An access to memory has no status of its own, and is repeated while the chip is busy. */
  async #access(transfer: () => Promise<void>): Promise<void> {
    for (let retries = WAIT_RETRIES; ; retries--) {
      await transfer();
      const status = statusOf(await this.#link.ask(COMMAND.lastStatus, 12));
      if (retries === 0 || !STATUS.waits.includes(status)) return check(status);
    }
  }

  async #command(command: number[], replySize = 2): Promise<Uint8Array> {
    const reply = await this.#link.ask(command, replySize);
    check(statusOf(reply));
    return reply;
  }
}

function range(address: number, length: number): number[] {
  return [...littleEndian(address), ...littleEndian(length, 2)];
}

function registerName(port: number, register: number): number[] {
  return [...littleEndian(port, 2), ...littleEndian(register, 2)];
}

function statusOf(reply: Uint8Array): number {
  return viewOf(reply).getUint16(0, true);
}

function check(status: number): void {
  if (status === STATUS.ok) return;
  if (status > STATUS.ok) throw garbled();
  throw new DebugFault(`ST-LINK status 0x${hex(status, 2)}`, STATUS.busFaults.includes(status));
}
