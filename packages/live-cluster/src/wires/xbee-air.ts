// A model of XBee 802.15.4 modules in API mode 2, after Digi's S2C manual. It has the frames that a
// link may use, and answers all else as a module answers what it does not know.

import { bigEndian16, XBeeLine, xbeeFrameTypes } from "@ambience/wasm-node";

const { transmit16, atCommand, receive16, atResponse, transmitStatus, modemStatus } =
  xbeeFrameTypes;

export const maxXBeePayloadBytes = 100;
const factoryAddress = 0;
/** This one and the next turn 16-bit addressing off. */
const noAddress = 0xfffe;
const broadcast = 0xffff;
const disableAck = 0x01;
const addressWasBroadcast = 0x02;
/** In -dBm. */
const signalStrength = 40;
const hardwareReset = 0;
const sent = { ok: 0, noAck: 1, tooLarge: 0x74 };
const commanded = { ok: 0, invalidCommand: 2, invalidParameter: 3 };

/** Modules that are all in range of each other, on one channel and PAN. */
export class XBeeAir {
  readonly modules: XBeeModule[] = [];
  /** No packet gets through, but each module still answers its host. */
  isCut = false;

  addModule(toHost: (bytes: Uint8Array) => void): XBeeModule {
    const module = new XBeeModule(this, toHost);
    this.modules.push(module);
    return module;
  }
}

export class XBeeModule {
  readonly #air: XBeeAir;
  readonly #toHost: (bytes: Uint8Array) => void;
  readonly #line = new XBeeLine((data) => this.#obey(data));
  #address = factoryAddress;

  constructor(air: XBeeAir, toHost: (bytes: Uint8Array) => void) {
    this.#air = air;
    this.#toHost = toHost;
  }

  fromHost(bytes: Uint8Array): void {
    this.#line.receive(bytes);
  }

  /** Takes it off the air. */
  close(): void {
    this.#air.modules.splice(this.#air.modules.indexOf(this), 1);
  }

  /** It forgets its settings, and says that it has been reset. */
  reset(): void {
    this.#address = factoryAddress;
    this.#tell([modemStatus, hardwareReset]);
  }

  #tell(data: number[]): void {
    this.#toHost(XBeeLine.encode(data));
  }

  #obey([type, id = 0, ...fields]: number[]): void {
    const answer = (kind: number, rest: number[]) => id !== 0 && this.#tell([kind, id, ...rest]);
    if (type === transmit16 && fields.length >= 3) answer(transmitStatus, [this.#transmit(fields)]);
    if (type === atCommand && fields.length >= 2) {
      const name = fields.slice(0, 2);
      answer(atResponse, [
        ...name,
        ...this.#command(String.fromCharCode(...name), fields.slice(2)),
      ]);
    }
  }

  /** Gives the status, and the setting if it was asked for. */
  #command(name: string, parameter: number[]): number[] {
    if (name !== "MY") return [commanded.invalidCommand];
    if (parameter.length === 0) return [commanded.ok, ...bigEndian16(this.#address)];
    if (parameter.length > 2) return [commanded.invalidParameter];
    this.#address = parameter.reduce((value, byte) => (value << 8) | byte);
    return [commanded.ok];
  }

  #transmit([high = 0, low = 0, options = 0, ...payload]: number[]): number {
    if (payload.length > maxXBeePayloadBytes) return sent.tooLarge;
    const to = (high << 8) | low;
    const isBroadcast = to === broadcast;
    // Packets from a module with no 16-bit address arrive in a frame that no link reads.
    const inRange = this.#air.isCut || this.#address >= noAddress ? [] : this.#air.modules;
    const hearers = inRange.filter(
      (module) => module !== this && (isBroadcast || (module.#address === to && to < noAddress)),
    );
    const head = [...bigEndian16(this.#address), signalStrength];
    for (const module of hearers) {
      module.#tell([receive16, ...head, isBroadcast ? addressWasBroadcast : 0, ...payload]);
    }
    const needsAck = !isBroadcast && (options & disableAck) === 0;
    return needsAck && hearers.length === 0 ? sent.noAck : sent.ok;
  }
}
