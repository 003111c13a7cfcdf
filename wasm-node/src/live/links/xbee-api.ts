// XBee frames in API mode 2, as in kernel/node/links/xbee_api.hpp.

const DELIMITER = 0x7e;
const ESCAPE = 0x7d;
const ESCAPE_MASK = 0x20;
const specialBytes = [DELIMITER, ESCAPE, 0x11, 0x13];
const LENGTH_BYTES = 2;
/** More than an 802.15.4 packet and the fields around it. */
const DATA_LIMIT_BYTES = 128;

/** The first byte of a frame's data. */
export const xbeeFrameTypes = {
  transmit16: 0x01,
  atCommand: 0x08,
  receive16: 0x81,
  atResponse: 0x88,
  transmitStatus: 0x89,
  modemStatus: 0x8a,
} as const;

function checksumOf(data: readonly number[]): number {
  return 0xff - (data.reduce((sum, byte) => sum + byte, 0) & 0xff);
}

export function bigEndian16(value: number): [high: number, low: number] {
  return [value >> 8, value & 0xff];
}

/** API frames over a stream of bytes. One that is damaged, empty or too long is dropped. */
export class XBeeLine {
  readonly #onFrame: (data: number[]) => void;
  /** What has followed the delimiter. Absent between frames. */
  #frame: number[] | undefined;
  #isEscaped = false;

  constructor(onFrame: (data: number[]) => void) {
    this.#onFrame = onFrame;
  }

  /** The bytes to write for one frame. */
  static encode(data: readonly number[]): Uint8Array {
    const escaped = [...bigEndian16(data.length), ...data, checksumOf(data)].flatMap((byte) =>
      specialBytes.includes(byte) ? [ESCAPE, byte ^ ESCAPE_MASK] : byte,
    );
    return Uint8Array.of(DELIMITER, ...escaped);
  }

  /** Takes bytes as they were read, in pieces of any size. */
  receive(bytes: Uint8Array): void {
    for (const byte of bytes) {
      if (byte === DELIMITER) this.#frame = [];
      else if (byte !== ESCAPE) this.#append(this.#isEscaped ? byte ^ ESCAPE_MASK : byte);
      this.#isEscaped = byte === ESCAPE;
    }
  }

  #append(byte: number): void {
    const frame = this.#frame;
    if (!frame || frame.push(byte) < LENGTH_BYTES) return;
    const [high = 0, low = 0] = frame;
    const length = (high << 8) | low;
    const isPossible = length > 0 && length <= DATA_LIMIT_BYTES;
    if (isPossible && frame.length <= LENGTH_BYTES + length) return;
    this.#frame = undefined;
    const data = frame.slice(LENGTH_BYTES, -1);
    if (isPossible && byte === checksumOf(data)) this.#onFrame(data);
  }
}
