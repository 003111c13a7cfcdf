// Where on the air a radio network is. It follows from the project's key, so that the boards of two
// projects with the same files do not answer one another.

import { createHmac } from "node:crypto";
import type { PlannedNetwork } from "@ambience/manifest-model";

const upTo = (count: number) => Array.from({ length: count }, (_, index) => index);

/** In MHz above 2400: well within the licence-free band, and not where Bluetooth advertises. */
const channels = upTo(79).filter((channel) => channel > 3 && Math.abs(channel - 26) > 1);

/** Noise matches an address whose level seldom changes, and a preamble one where it always does. */
const addressBytes = upTo(256).filter((byte) => {
  const changes = upTo(7).filter((bit) => ((byte ^ (byte >> 1)) >> bit) & 1).length;
  return changes >= 3 && changes <= 5;
});

/** As `radio_settings` in kernel/chips/nrf52/radio.cpp. */
export function radioSettings(projectKey: Uint8Array, { name, channel }: PlannedNetwork): number[] {
  const hash = createHmac("sha256", projectKey).update(`radio ${name}`).digest();
  const pick = (choices: number[], index: number) =>
    choices[hash.readUInt16LE(2 * index) % choices.length] ?? 0;
  const base = Buffer.from([1, 2, 3, 4].map((index) => pick(addressBytes, index))).readUInt32LE();
  const crcSeed = hash.readUIntLE(12, 3);
  return [channel ?? pick(channels, 0), base, pick(addressBytes, 5), crcSeed];
}
