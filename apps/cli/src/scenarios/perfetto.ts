import { closeSync, openSync, writeFileSync } from "node:fs";
import type { Plan } from "@ambience/manifest-model";
import { Recording, toPerfetto } from "@ambience/wasm-node";

/** The file that the studio's timeline exports, with lanes for each scenario. */
export class PerfettoFile {
  readonly #descriptor: number;
  readonly #recordings = new Map<string, Recording>();

  /** It is opened at once, so that a bad path costs no run. */
  constructor(file: string) {
    try {
      this.#descriptor = openSync(file, "w");
    } catch (error) {
      throw new Error(`The Perfetto trace cannot be written: ${(error as Error).message}`);
    }
  }

  record(scenario: string, plan: Plan): Recording {
    const recording = new Recording(plan);
    this.#recordings.set(scenario, recording);
    return recording;
  }

  close(): void {
    const runs = [...this.#recordings].map(([name, { records, dropped }]) => {
      if (dropped > 0) console.error(`${name}: the trace lacks its first ${dropped} records`);
      return { name, records, micros: records.reduce((last, { end }) => Math.max(last, end), 0) };
    });
    writeFileSync(this.#descriptor, toPerfetto(runs));
    closeSync(this.#descriptor);
  }
}
