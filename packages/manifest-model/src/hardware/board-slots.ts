// How a board that has `updates` divides the flash below its storage. A board keeps the loader
// that it was flashed with, so a change here needs a new format of update package.

import { KiB } from "../quantities.ts";
import type { Platform } from "./types.ts";

/** Addresses, and sizes in bytes. Each part starts on a unit of erasing. */
export interface SlotLayout {
  loaderSize: number;
  /** The two units that the boot record takes in turn. */
  records: [number, number];
  recordSize: number;
  slots: [number, number];
  /** The most that an image may take. */
  slotSize: number;
}

/** The sectors that the STM32F746 has to spare are four of 32 KiB, then 128 KiB and 256 KiB. */
const stm32f7 = { unit: 32 * KiB, firstSlot: 160 * KiB };

export function slotLayoutOf({ memory, port, title }: Platform): SlotLayout {
  if (!memory || port.cpu !== "cortex-m4") throw new Error(`${title} has no slots.`);
  const { flashStart, storage } = memory;
  const unit = port.chip === "stm32f7" ? stm32f7.unit : storage.eraseSize;
  const first = flashStart + 3 * unit;
  const half = Math.floor((storage.start - first) / 2 / unit) * unit;
  const slotSize = port.chip === "stm32f7" ? stm32f7.firstSlot : half;
  return {
    loaderSize: unit,
    records: [flashStart + unit, flashStart + 2 * unit],
    recordSize: unit,
    slots: [first, first + slotSize],
    slotSize,
  };
}
