import { noFaults, STRIKE_MICROS, type StandingFaults } from "@ambience/wasm-node";

/** Keeps account of what is wrong with a live cluster, on the wall clock. */
export class FaultLedger {
  readonly #onChange: (faults: StandingFaults) => void;
  readonly #timers = new Map<string, ReturnType<typeof setTimeout>>();
  #faults = noFaults();

  constructor(onChange: (faults: StandingFaults) => void) {
    this.#onChange = onChange;
  }

  noteCut(networks: string[]): void {
    this.#change({ cut: networks.map((network) => ({ network })) });
  }

  noteStrike(type: "crashed" | "restarted", name: string): void {
    const key = `${type} ${name}`;
    const others = () => this.#faults[type].filter((each) => each !== name);
    clearTimeout(this.#timers.get(key));
    const fade = () => this.#change({ [type]: others() });
    this.#timers.set(key, setTimeout(fade, STRIKE_MICROS / 1000));
    if (!this.#faults[type].includes(name)) this.#change({ [type]: [...others(), name] });
  }

  #change(changes: Partial<StandingFaults>): void {
    this.#faults = { ...this.#faults, ...changes };
    this.#onChange(this.#faults);
  }
}
