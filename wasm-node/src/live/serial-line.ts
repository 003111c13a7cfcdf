// The host's end of kernel/node/links/serial_line.hpp. docs/internals/protocols.md has the format.

import crc32 from "crc-32";

const END = 0xc0;
const ESCAPE = 0xdb;
const ESCAPED_END = 0xdc;
const ESCAPED_ESCAPE = 0xdd;
const CHECKSUM_BYTES = 4;
/** Longer than any message. Past it, a packet is noise that never ended. */
const PAYLOAD_LIMIT_BYTES = 8 * 1024 * 1024;

const channels = ["link", "owner"] as const;
export type SerialChannel = (typeof channels)[number];

/** Packets over a stream of bytes. A damaged packet is dropped, and the next one is read. */
export class SerialLine {
  readonly #onPacket: (channel: SerialChannel, payload: Uint8Array) => void;
  readonly #packetLimit: number;
  #packet: number[] = [];
  #isEscaped = false;

  constructor(
    onPacket: (channel: SerialChannel, payload: Uint8Array) => void,
    payloadLimit = PAYLOAD_LIMIT_BYTES,
  ) {
    this.#onPacket = onPacket;
    this.#packetLimit = 1 + payloadLimit + CHECKSUM_BYTES;
  }

  /** The bytes to write for one packet. */
  static encode(channel: SerialChannel, payload: Uint8Array): Uint8Array {
    const packet = new Uint8Array(1 + payload.length + CHECKSUM_BYTES);
    packet[0] = channels.indexOf(channel);
    packet.set(payload, 1);
    const checksum = crc32.buf(packet.subarray(0, -CHECKSUM_BYTES));
    new DataView(packet.buffer).setInt32(1 + payload.length, checksum, true);
    const line = [END];
    for (const byte of packet) {
      if (byte === END) line.push(ESCAPE, ESCAPED_END);
      else if (byte === ESCAPE) line.push(ESCAPE, ESCAPED_ESCAPE);
      else line.push(byte);
    }
    line.push(END);
    return Uint8Array.from(line);
  }

  /** Takes bytes as they were read, in pieces of any size. */
  receive(bytes: Uint8Array): void {
    for (const byte of bytes) {
      if (byte === END) this.#endPacket();
      else if (byte !== ESCAPE && this.#packet.length < this.#packetLimit) {
        this.#packet.push(this.#isEscaped ? (byte === ESCAPED_END ? END : ESCAPE) : byte);
      }
      this.#isEscaped = byte === ESCAPE;
    }
  }

  #endPacket(): void {
    const packet = Uint8Array.from(this.#packet);
    this.#packet = [];
    const length = packet.length - CHECKSUM_BYTES;
    const channel = channels[packet[0] ?? -1];
    if (length < 1 || !channel) return;
    const checksum = new DataView(packet.buffer).getInt32(length, true);
    if (checksum === crc32.buf(packet.subarray(0, length))) {
      this.#onPacket(channel, packet.subarray(1, length));
    }
  }
}
