// What each kind of machine draws.
// docs/guide/observing.md says which figures have a source, and which are assumptions.

import type { Power } from "./types.ts";

const xbee = { listening: 28, sending: 33 };

/** On its linear regulator, at 0 dBm, from two AAA cells. */
export const nrf52Power: Power = {
  volts: 3,
  mips: 64,
  idle: 0.6,
  computing: 6.1,
  links: { radio: { listening: 10.1, sending: 10.8, canSleep: true }, xbee },
  batteryMilliampHours: 1000,
};

/** At 216 MHz, with an Ethernet PHY for `udp`, from one lithium cell. */
export const stm32f7Power: Power = {
  volts: 3.3,
  mips: 216,
  idle: 50,
  computing: 70,
  links: { udp: { listening: 50, sending: 50 }, xbee },
  batteryMilliampHours: 2500,
};

/** A small single-board computer. Its own networks are part of what it draws when idle. */
export const computerPower: Power = {
  volts: 5,
  mips: 3000,
  idle: 600,
  computing: 300,
  links: { xbee },
};
