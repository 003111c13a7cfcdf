// How the panels write their figures.

import { type DutyCycle, formatDuration } from "@ambience/manifest-model";

/** In powers of ten, as the ticks of a plot are. */
export function formatRate(bytes: number): string {
  const inUnits = (size: number) => Number((bytes / size).toPrecision(3));
  if (bytes >= 1e6) return `${inUnits(1e6)} MB/s`;
  return bytes >= 1e3 ? `${inUnits(1e3)} kB/s` : `${inUnits(1)} B/s`;
}

/** More digits would claim more than an estimate knows. */
export const rounded = (amount: number) => String(Number(amount.toPrecision(2)));

export function formatEnergy(joules: number): string {
  if (joules === 0) return "0";
  if (joules >= 1000) return `${rounded(joules / 1000)} kJ`;
  if (joules >= 1) return `${rounded(joules)} J`;
  return joules >= 1e-3 ? `${rounded(joules * 1e3)} mJ` : `${rounded(joules * 1e6)} µJ`;
}

export function formatSleep({ everyMicros, awakeMicros }: DutyCycle): string {
  return `${formatDuration(awakeMicros)} every ${formatDuration(everyMicros)}`;
}

export function formatLife(hours: number): string {
  return hours < 48 ? `${rounded(hours)} hours` : `${rounded(hours / 24)} days`;
}
