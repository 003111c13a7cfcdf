// A micro:bit v2 as WebUSB shows it. It stands in for hardware, and is stricter than hardware.

import { FirmwareModel, type FirmwareOptions } from "./firmware-model.ts";
import type { FlashFaults } from "./stream-model.ts";

export interface ProbeOptions extends FirmwareOptions {
  /** What the firmware offers to WebUSB. The newest has bulk endpoints, the oldest nothing. */
  transport?: "bulk" | "control" | "none";
  /** On the control pipe, the first poll after a command finds its reply not ready. */
  slowReports?: boolean;
}

export interface ProbeFaults extends FlashFaults {
  /** The system refuses to open the device, until this is cleared. */
  accessDenied?: boolean;
  /** Another program holds the interface, until this is cleared. */
  claimedElsewhere?: boolean;
  /** Strikes once, at the command that has this many before it from now. */
  atCommand?: { after: number; fault: "unplug" | "hang" | "stall" | "wrong-reply" | "short-reply" };
}

const PACKET_SIZE = 64;
const QUEUE_SIZE = 8;
const INTERFACE = { storage: 0, hid: 3, control: 4, bulk: 5 };
const BULK_ENDPOINT = 5;

function describeInterface(interfaceNumber: number, interfaceClass: number, endpoint?: number) {
  const endpoints = (endpoint === undefined ? [] : ["out", "in"]).map((direction) => ({
    endpointNumber: endpoint,
    direction,
    type: "bulk",
    packetSize: PACKET_SIZE,
  }));
  const alternate = { alternateSetting: 0, interfaceClass, endpoints };
  return { interfaceNumber, alternate, alternates: [alternate] };
}

export class ProbeModel {
  readonly vendorId = 0x0d28;
  readonly productId = 0x0204;
  readonly faults: ProbeFaults = {};
  readonly firmware: FirmwareModel;
  /** Everything that the host did against the rules. A test expects none. */
  readonly violations: string[] = [];
  /** Replies that wait to be read. They outlast closing the device, and unplugging on a battery. */
  readonly replies: number[][] = [];
  opened = false;
  pluggedIn = true;
  configuration: { interfaces: ReturnType<typeof describeInterface>[] } | null = null;
  commandCount = 0;

  readonly #transport: ProbeOptions["transport"];
  readonly #slowReports: boolean;
  readonly #claimed = new Set<number>();
  #abortReads: (() => void)[] = [];
  #reportReady = false;

  constructor({ transport = "bulk", slowReports = false, ...firmware }: ProbeOptions = {}) {
    this.#transport = transport;
    this.#slowReports = slowReports;
    this.firmware = new FirmwareModel(this.faults, firmware);
  }

  /** The model under the type that a host program takes. */
  get device() {
    return this as unknown as USBDevice;
  }

  /** What the last stream left in flash. */
  get flashed() {
    return this.firmware.chip.flash.slice(0, this.firmware.stream.programmed);
  }

  async open() {
    this.#requirePluggedIn();
    if (this.faults.accessDenied) throw new DOMException("Access denied.", "SecurityError");
    this.opened = true;
  }

  async close() {
    this.#requirePluggedIn();
    this.#release();
  }

  async selectConfiguration(value: number) {
    this.#require(this.opened && value === 1, "selected a configuration wrongly");
    const interfaces = [
      describeInterface(INTERFACE.storage, 0x08, 2),
      describeInterface(INTERFACE.hid, 0x03, 1),
    ];
    if (this.#transport !== "none") interfaces.push(describeInterface(INTERFACE.control, 0xff));
    if (this.#transport === "bulk") {
      interfaces.push(describeInterface(INTERFACE.bulk, 0xff, BULK_ENDPOINT));
    }
    this.configuration = { interfaces };
  }

  async claimInterface(number: number) {
    const found = this.configuration?.interfaces.find((each) => each.interfaceNumber === number);
    this.#require(this.opened, "claimed an interface of a closed device");
    this.#require(found?.alternate.interfaceClass === 0xff, "claimed a protected interface");
    if (this.faults.claimedElsewhere) {
      throw new DOMException("Unable to claim interface.", "NetworkError");
    }
    this.#claimed.add(number);
  }

  async transferOut(endpoint: number, packet: Uint8Array) {
    this.#requireBulk(endpoint);
    return this.#receiveCommand(packet);
  }

  async transferIn(endpoint: number, length: number) {
    this.#requireBulk(endpoint);
    this.#require(length === PACKET_SIZE, `asked for a reply of ${length} bytes`);
    const reply = this.replies.shift();
    if (reply !== undefined) return answer(reply);
    return new Promise<never>((_, reject) => {
      this.#abortReads.push(() => reject(new DOMException("Cancelled.", "AbortError")));
    });
  }

  async controlTransferOut(setup: USBControlTransferParameters, packet: Uint8Array) {
    this.#requireReport(setup, 0x09, 0x200);
    this.#reportReady = !this.#slowReports;
    return this.#receiveCommand(packet);
  }

  /** A report is a whole packet, or empty if no reply is ready. */
  async controlTransferIn(setup: USBControlTransferParameters, length: number) {
    this.#requireReport(setup, 0x01, 0x100);
    this.#require(length === PACKET_SIZE, `asked for a report of ${length} bytes`);
    const reply = this.#reportReady ? this.replies.shift() : undefined;
    this.#reportReady = true;
    if (reply !== undefined) return answer([...reply, ...Array(length - reply.length).fill(0xee)]);
    await new Promise(setImmediate);
    return answer([]);
  }

  #receiveCommand(packet: Uint8Array) {
    this.#require(packet.length <= PACKET_SIZE, `sent a packet of ${packet.length} bytes`);
    this.#require(this.replies.length < QUEUE_SIZE, "overran the queue of replies");
    this.commandCount++;
    const fault = this.#dueFault();
    if (fault === "stall") return { status: "stall", bytesWritten: 0 };
    const reply = this.#execute(packet);
    if (fault === "wrong-reply") reply[0] ^= 0x40;
    if (fault === "short-reply") reply.length = 1;
    if (fault !== "hang") this.replies.push(reply);
    if (fault === "unplug") {
      this.pluggedIn = false;
      this.#release();
    }
    return { status: "ok", bytesWritten: packet.length };
  }

  #execute(packet: Uint8Array) {
    try {
      const reply = this.firmware.execute(packet);
      if (reply.length > PACKET_SIZE) throw new Error("asked for more than a reply holds");
      return reply;
    } catch (error) {
      this.violations.push(String(error));
      throw error;
    }
  }

  #dueFault() {
    const scheduled = this.faults.atCommand;
    if (scheduled === undefined || scheduled.after-- > 0) return undefined;
    this.faults.atCommand = undefined;
    return scheduled.fault;
  }

  #release() {
    this.opened = false;
    this.#claimed.clear();
    for (const abort of this.#abortReads.splice(0)) abort();
  }

  #requireBulk(endpoint: number) {
    const allowed = endpoint === BULK_ENDPOINT && this.#claimed.has(INTERFACE.bulk);
    this.#require(allowed, `used endpoint ${endpoint} without its interface`);
  }

  #requireReport(setup: USBControlTransferParameters, request: number, value: number) {
    const addressed = setup.requestType === "class" && setup.recipient === "interface";
    const claimed = setup.index === INTERFACE.control && this.#claimed.has(setup.index);
    const known = setup.request === request && setup.value === value;
    this.#require(addressed && claimed && known, `sent the request ${JSON.stringify(setup)}`);
  }

  #require(condition: boolean, violation: string) {
    this.#requirePluggedIn();
    if (condition) return;
    this.violations.push(violation);
    throw new DOMException(`The host ${violation}.`, "InvalidStateError");
  }

  #requirePluggedIn() {
    if (!this.pluggedIn) throw new DOMException("The device was disconnected.", "NotFoundError");
  }
}

function answer(bytes: number[]) {
  return { status: "ok", data: new DataView(Uint8Array.from(bytes).buffer) };
}
