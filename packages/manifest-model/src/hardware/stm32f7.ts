// What the manifest's checks and the emulator both know of the STM32F746.

import type { UartPins } from "./types.ts";

/** As in `stm32Pin("A", 9)` for PA9. */
export const stm32Pin = (port: string, number: number) =>
  32 * (port.charCodeAt(0) - "A".charCodeAt(0)) + number;

const usarts = [
  { unit: 1, tx: ["A9", "B6"], rx: ["A10", "B7"] },
  { unit: 2, tx: ["A2", "D5"], rx: ["A3", "D6"] },
  { unit: 3, tx: ["B10", "C10", "D8"], rx: ["B11", "C11", "D9"] },
  { unit: 6, tx: ["C6", "G14"], rx: ["C7", "G9"] },
] as const;

export type Usart = (typeof usarts)[number]["unit"];

/** The USART that has both pins, of those that the kernel drives. */
export function usartOn({ tx, rx }: UartPins): Usart | undefined {
  const has = (names: readonly string[], pin: number) =>
    names.some((name) => stm32Pin(name, Number(name.slice(1))) === pin);
  return usarts.find((usart) => has(usart.tx, tx) && has(usart.rx, rx))?.unit;
}

export function isSpareUsart(pins: UartPins, consolePins: UartPins): boolean {
  const unit = usartOn(pins);
  return unit !== undefined && unit !== usartOn(consolePins);
}
