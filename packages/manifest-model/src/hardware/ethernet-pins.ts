import { pinNumber } from "../devices/chips.ts";
import type { Platform } from "./types.ts";

/** The pins between the board's MAC and its PHY, by number. */
export function ethernetPinsOf({ pinout }: Platform): number[] {
  return (pinout?.ethernet ?? []).flatMap((name) => pinNumber(name) ?? []);
}
