const RECORD = { data: 0x00, endOfFile: 0x01, extendedLinearAddress: 0x04 } as const;
const BYTES_PER_RECORD = 16;
const SEGMENT_SIZE = 0x1_0000;
const ADDRESS_SPACE = 2 ** 32;

/** Writes `bytes`, which belong at `address`, as the text of an Intel HEX file. */
export function toIntelHex(address: number, bytes: Uint8Array): string {
  if (!Number.isInteger(address) || address < 0 || address + bytes.length > ADDRESS_SPACE) {
    throw new RangeError(`${bytes.length} bytes at ${address} do not fit a 32-bit address space`);
  }
  const lines: string[] = [];
  for (let done = 0; done < bytes.length; ) {
    const segment = Math.floor((address + done) / SEGMENT_SIZE);
    const offset = (address + done) % SEGMENT_SIZE;
    if (done === 0 || offset === 0) {
      lines.push(record(RECORD.extendedLinearAddress, 0, bigEndian16(segment)));
    }
    // Aligned records never run past the end of a segment, where their address would wrap.
    const data = bytes.subarray(done, done + BYTES_PER_RECORD - (offset % BYTES_PER_RECORD));
    lines.push(record(RECORD.data, offset, data));
    done += data.length;
  }
  lines.push(record(RECORD.endOfFile, 0, []));
  return lines.join("");
}

function record(type: number, offset: number, data: Uint8Array | number[]): string {
  const fields = [data.length, ...bigEndian16(offset), type, ...data];
  const checksum = -fields.reduce((sum, byte) => sum + byte) & 0xff;
  const digits = [...fields, checksum].map((byte) => byte.toString(16).padStart(2, "0"));
  return `:${digits.join("").toUpperCase()}\n`;
}

function bigEndian16(value: number): number[] {
  return [value >> 8, value & 0xff];
}
