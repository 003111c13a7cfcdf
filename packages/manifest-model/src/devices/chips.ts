// What each chip's pins can do, and how they are named.

import type { Pinout } from "../hardware/types.ts";

/** As `route` in kernel/library/hardware.hpp. */
export interface Route {
  unit: number;
  channel: number;
  function: number;
}

export type PinUse = "adc" | "pwm" | "scl" | "sda";

export interface Chip {
  /** The word for one of the things that no two PWMs share, and for one of the buses. */
  units: { pwm: string; i2c: string };
  /** All the ways in which a pin can serve, best first. */
  routes(pin: string, use: PinUse): Route[];
  nameOf(pin: number): string;
}

/** Takes `P0.02`, `P0.2` or `PA3`, in either case. */
export function pinNumber(name: string): number | undefined {
  const [, digit, letter, number] = /^P(?:(\d)\.|([A-K]))(\d\d?)$/.exec(name.toUpperCase()) ?? [];
  if (number === undefined || Number(number) > 31) return undefined;
  const port = letter === undefined ? Number(digit) : letter.charCodeAt(0) - "A".charCodeAt(0);
  return 32 * port + Number(number);
}

const analogInputs = "P0.02 P0.03 P0.04 P0.05 P0.28 P0.29 P0.30 P0.31".split(" ");
const anyOf = (count: number) =>
  Array.from({ length: count }, (_, unit) => ({ unit, channel: 0, function: 0 }));

const nrf52: Chip = {
  units: { pwm: "PWM", i2c: "TWIM" },
  routes(pin, use) {
    if (use !== "adc") return anyOf(use === "pwm" ? 4 : 2);
    const channel = analogInputs.indexOf(pin);
    return channel < 0 ? [] : [{ unit: 0, channel, function: 0 }];
  },
  nameOf: (pin) => `P${pin >> 5}.${String(pin & 31).padStart(2, "0")}`,
};

/** A unit, its alternate function, and its channels' pins, which count up from `first`. */
type Row = [unit: number, alternate: number, first: number, channels: string];

/** TIM5 is the kernel's. A pin with two timers has the one that fewer header pins need. */
const stm32Rows: Record<PinUse, Row[]> = {
  adc: [
    [1, 0, 0, "PA0 PA1 PA2 PA3 PA4 PA5 PA6 PA7 PB0 PB1 PC0 PC1 PC2 PC3 PC4 PC5"],
    [3, 0, 4, "PF6 PF7 PF8 PF9 PF10 PF3"],
    [3, 0, 14, "PF4 PF5"],
  ],
  pwm: [
    [1, 1, 1, "PA8|PE9 PA9|PE11 PA10|PE13 PA11|PE14"],
    [2, 1, 1, "PA0|PA5|PA15 PA1|PB3 PB10 PB11"],
    [3, 2, 1, "PB4 PB5 PB0 PB1"],
    [4, 2, 1, "PB6|PD12 PB7|PD13 PD14 PD15"],
    [8, 3, 1, "PC6 PC7 PC8 PC9|PI2"],
    [9, 3, 1, "PA2|PE5 PA3|PE6"],
    [10, 3, 1, "PB8|PF6"],
    [11, 3, 1, "PB9|PF7"],
    [12, 9, 1, "PB14|PH6 PB15"],
    [13, 9, 1, "PA6|PF8"],
    [14, 9, 1, "PA7|PF9"],
  ],
  scl: [
    [1, 4, 0, "PB6|PB8"],
    [2, 4, 0, "PB10|PF1"],
    [3, 4, 0, "PA8"],
    [4, 4, 0, "PD12|PF14"],
  ],
  sda: [
    [1, 4, 0, "PB7|PB9"],
    [2, 4, 0, "PB11|PF0"],
    [3, 4, 0, "PC9"],
    [4, 4, 0, "PD13|PF15"],
  ],
};

const stm32f7: Chip = {
  units: { pwm: "TIM", i2c: "I2C" },
  routes: (pin, use) =>
    stm32Rows[use].flatMap(([unit, alternate, first, channels]) => {
      const index = channels.split(" ").findIndex((pins) => pins.split("|").includes(pin));
      return index < 0 ? [] : { unit, channel: first + index, function: alternate };
    }),
  nameOf: (pin) => `P${String.fromCharCode("A".charCodeAt(0) + (pin >> 5))}${pin & 31}`,
};

export const chips: Record<Pinout["chip"], Chip> = { nrf52, stm32f7 };
