// Numbers as bytes, and sizes in whole units.

export const PAGE = 4096;

// Every host that the toolchain runs on is little-endian, as our images are.
export const halves = (...values: number[]) => new Uint8Array(Uint16Array.from(values).buffer);
export const words = (...values: number[]) => new Uint8Array(Uint32Array.from(values).buffer);
export const quads = (...values: number[]) =>
  new Uint8Array(BigUint64Array.from(values, BigInt).buffer);

export const roundUp = (value: number, grain: number) => Math.ceil(value / grain) * grain;
export const roundDown = (value: number, grain: number) => Math.floor(value / grain) * grain;

export function toWholePages(bytes: Uint8Array): Buffer {
  return Buffer.concat([bytes], roundUp(bytes.length, PAGE));
}
