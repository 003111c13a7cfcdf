/** Bytes that pass for a Cortex-M4 program, and never repeat within a flash's length. */
export function sampleImage(length: number) {
  const words = Uint32Array.from({ length: Math.ceil(length / 4) }, (_, index) =>
    Math.imul(index + length, 0x9e37_79b1),
  );
  words.set([0x2002_0000, 0x101, 0x103, 0x105, 0x107, 0x109, 0x10b, 0]);
  return new Uint8Array(words.buffer).slice(0, length);
}

export const MICROBIT = {
  title: "micro:bit v2",
  idPrefixes: ["9903", "9904", "9905", "9906"],
  flashStart: 0,
  flashSize: 512 * 1024,
};
