// What a pin's name in a manifest means on a board.

import { nearest } from "@ambience/lidl-lang";
import type { Pinout } from "../hardware/types.ts";
import { chips, pinNumber } from "./chips.ts";

/** Those that a device may use, by the chip's names. */
export function usablePins({ labels, unlabelled }: Pinout): string[] {
  return [...new Set([...Object.values(labels), ...unlabelled])];
}

/** The chip's name for the pin, which the board may not offer. */
export function resolvePin({ labels, chip }: Pinout, text: string): string | undefined {
  const upper = text.trim().toUpperCase();
  if (Object.hasOwn(labels, upper)) return labels[upper];
  const number = pinNumber(upper);
  const name = number === undefined ? undefined : chips[chip].nameOf(number);
  // Another chip's spelling may give the same number.
  return name?.[1] === upper[1] ? name : undefined;
}

/**
 * The pin that MakeCode's `pin1`, Arduino's `13` or Mbed's `PA_5` stands for. It keeps the number,
 * since a name that is one digit away is some other wire.
 */
export function likelyPin(pinout: Pinout, text: string): string | undefined {
  const upper = text.trim().toUpperCase();
  const labels = Object.keys(pinout.labels);
  const words = labels.filter((label) => !/\d/.test(label));
  if (!/\d/.test(upper)) return nearest(upper, words);
  const [, number] = /^(?:PIN|P|D)?[ _]?0*(\d+)$/.exec(upper) ?? [];
  if (number) return labels.find((label) => label === `P${number}` || label === `D${number}`);
  const name = resolvePin(pinout, upper.replace(/^(P\d)_/, "$1.").replace("_", ""));
  return name && usablePins(pinout).includes(name) ? name : undefined;
}
