// Holds what a scenario measures against its bounds.

import { type Bounds, formatEnergy, type MeterStep } from "@ambience/manifest-model";
import type { Figures } from "../observing/meter.ts";

/** Such as "12ms, expected under 10ms". Nothing if the value is within the bounds. */
export function breachOf(
  value: number,
  { over, under }: Bounds,
  format: (value: number) => string,
): string | undefined {
  if (under !== undefined && value >= under) {
    return `${format(value)}, expected under ${format(under)}`;
  }
  if (over !== undefined && value <= over) return `${format(value)}, expected over ${format(over)}`;
  return undefined;
}

/** A run's traffic and energy since the last `reset`. */
export class Gauges {
  readonly #read: () => Figures;
  #zero: Figures | undefined;

  constructor(read: () => Figures) {
    this.#read = read;
  }

  /** Says why the step fails, if it does. */
  take(step: MeterStep): string | undefined {
    const now = this.#read();
    if (step.type === "reset") {
      this.#zero = now;
      return undefined;
    }
    const used = totalOf(step, now) - (this.#zero ? totalOf(step, this.#zero) : 0);
    if (step.type === "traffic") {
      const breach = breachOf(used, step.bounds, (bytes) => `${bytes}B`);
      return breach && `${step.network} carried ${breach}`;
    }
    const breach = breachOf(used, step.bounds, formatEnergy);
    return breach && `the energy of ${step.node} (${step.parts.join(", ")}) was ${breach}`;
  }
}

function totalOf(step: Exclude<MeterStep, { type: "reset" }>, { bytes, energy }: Figures): number {
  if (step.type === "traffic") return bytes[step.network] ?? 0;
  const estimate = energy.find(({ node }) => node === step.node);
  return step.parts.reduce((sum, part) => sum + (estimate?.parts[part] ?? 0), 0);
}
