// The commands of a DAPLink probe: one packet in, one reply out.

import { ACK, ChipModel } from "./chip-model.ts";
import { type FlashFaults, StreamModel } from "./stream-model.ts";

export interface FirmwareOptions {
  /** The first four characters of the unique id. By default, a micro:bit v2's. */
  boardId?: string;
  /** Numbers its statuses as firmware before 0254 did. */
  oldStatuses?: boolean;
}

const word = (value: number) => [...new Uint8Array(Uint32Array.of(value).buffer)];

export class FirmwareModel {
  readonly chip = new ChipModel();
  readonly stream: StreamModel;
  boardId: string;
  #connected = false;

  constructor(faults: FlashFaults, { boardId = "9904", oldStatuses = false }: FirmwareOptions) {
    this.stream = new StreamModel(this.chip, faults, oldStatuses);
    this.boardId = boardId;
  }

  /** Throws at a request that is malformed or not modelled, where a real probe would misbehave. */
  execute(packet: Uint8Array): number[] {
    const request = new DataView(packet.buffer, packet.byteOffset, packet.byteLength);
    return [packet[0], ...this.#answer(packet, request)];
  }

  #answer(packet: Uint8Array, request: DataView): number[] {
    switch (packet[0]) {
      case 0x00: // Info, of which only the packet size is set
        return request.getUint8(1) === 0xff ? [2, 64, 0] : [0];
      case 0x02: // Connect, by default or by SWD
        this.#connected = request.getUint8(1) <= 1;
        return [Number(this.#connected)];
      case 0x03: // Disconnect
        this.#connected = false;
        return [0];
      case 0x04: // TransferConfigure
        return [packet.length >= 6 ? 0 : 0xff];
      case 0x05:
        return this.#transfer(request);
      case 0x06:
        return this.#readBlock(request);
      case 0x11: // SWJ_Clock
        return [request.getUint32(1, true) > 0 ? 0 : 0xff];
      case 0x12:
        return this.#sendBits(request);
      case 0x80: // The unique id
        return [48, ...new TextEncoder().encode(this.boardId.padEnd(48, "0"))];
      case 0x89: // Reset
        this.chip.running = true;
        return [1];
      case 0x8a:
        if (request.getUint8(1) !== 0) throw new Error("only binary streams are modelled");
        return [this.stream.open()];
      case 0x8b:
        // The probe turns the wires off when it has programmed the chip.
        this.#connected = false;
        return [this.stream.close()];
      case 0x8c:
        if (2 + packet[1] > packet.length) throw new Error("a write is longer than its packet");
        return [this.stream.write(packet.subarray(2, 2 + packet[1]))];
      default:
        throw new Error(`command 0x${packet[0].toString(16)} is not modelled`);
    }
  }

  #sendBits(request: DataView) {
    const bit = (_: unknown, index: number) =>
      (request.getUint8(2 + (index >> 3)) >> (index & 7)) & 1;
    const bits = Array.from({ length: request.getUint8(1) || 256 }, bit);
    if (this.#connected) this.chip.clockBits(bits);
    return [0];
  }

  #transfer(request: DataView) {
    if (!this.#connected) return [0, 0];
    const count = request.getUint8(2);
    const data: number[] = [];
    for (let done = 0, offset = 3; done < count; done++) {
      const operation = request.getUint8(offset);
      if (operation > 0xf) throw new Error("matching transfers are not modelled");
      const reading = (operation & 2) !== 0;
      const written = reading ? 0 : request.getUint32(offset + 1, true);
      const { ack, value = 0 } = this.chip.transfer(operation, written);
      if (ack !== ACK.ok) return [done, ack, ...data];
      if (reading) data.push(...word(value));
      offset += reading ? 1 : 5;
    }
    return [count, ACK.ok, ...data];
  }

  #readBlock(request: DataView) {
    if (!this.#connected) return [0, 0, 0];
    const [count, operation] = [request.getUint16(2, true), request.getUint8(4)];
    if (!(operation & 2)) throw new Error("block writes are not modelled");
    const data: number[] = [];
    for (let done = 0; done < count; done++) {
      const { ack, value = 0 } = this.chip.transfer(operation, 0);
      if (ack !== ACK.ok) return [done, 0, ack, ...data];
      data.push(...word(value));
    }
    return [count, 0, ACK.ok, ...data];
  }
}
