// The microcontrollers that a board may have.

import { KiB, MiB } from "../quantities.ts";
import { nrf52Power, stm32f7Power } from "./power.ts";
import type { MemoryMap, Part, Pinout, Power, StorageLayout } from "./types.ts";

interface PartFacts {
  /** Its drivers' folder in kernel/chips. */
  chip: Pinout["chip"];
  memory: MemoryMap;
  power: Power;
  hasRadio: boolean;
  unusable: Pinout["unusable"];
}

function memory(
  flashStart: number,
  flashSize: number,
  ramSize: number,
  storage: Omit<StorageLayout, "start">,
): MemoryMap {
  const start = flashStart + flashSize - storage.size;
  return { flashStart, flashSize, ramStart: 0x2000_0000, ramSize, storage: { start, ...storage } };
}

const nrf52 = {
  chip: "nrf52",
  power: nrf52Power,
  hasRadio: true,
  // The first two are the antenna's until the chip's UICR says otherwise.
  unusable: { "P0.09": "NFC", "P0.10": "NFC", "P0.18": "the reset button" },
} as const;

export const parts: Record<Part, PartFacts> = {
  nRF52833: {
    ...nrf52,
    memory: memory(0, 512 * KiB, 128 * KiB, { size: 64 * KiB, eraseSize: 4 * KiB }),
  },
  nRF52840: {
    ...nrf52,
    memory: memory(0, MiB, 256 * KiB, { size: 128 * KiB, eraseSize: 4 * KiB }),
  },
  STM32F746: {
    chip: "stm32f7",
    // Its last sectors are large, and a store that survives a power cut needs two.
    memory: memory(0x0800_0000, MiB, 320 * KiB, { size: 512 * KiB, eraseSize: 256 * KiB }),
    power: stm32f7Power,
    hasRadio: false,
    unusable: { PA13: "the debug port", PA14: "the debug port" },
  },
};
