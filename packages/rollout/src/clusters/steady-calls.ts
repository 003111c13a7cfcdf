import type { CallOutcome, CallRequest } from "@ambience/wasm-node";
import type { Site } from "./cluster-fleet.ts";

/** Makes calls at a steady pace, whether or not the earlier ones have been answered. */
export class SteadyCalls {
  /** In the order in which the calls were made. Those that are still open are holes. */
  readonly outcomes: CallOutcome[] = [];
  readonly #site: Site;
  readonly #everyMicros: number;
  readonly #requestOf: (index: number) => CallRequest;
  #made = 0;
  #open = 0;
  #dueAt: number;
  #breakdown: { error: unknown } | undefined;

  constructor(site: Site, everyMicros: number, requestOf: (index: number) => CallRequest) {
    this.#site = site;
    this.#everyMicros = everyMicros;
    this.#requestOf = requestOf;
    this.#dueAt = site.now();
  }

  /** Lets time pass, and makes the calls that fall due. Those that a busy host missed are skipped. */
  async wait(micros: number): Promise<void> {
    const site = this.#site;
    for (const end = site.now() + micros; site.now() < end; ) {
      if (site.now() >= this.#dueAt) {
        this.#call();
        this.#dueAt = Math.max(this.#dueAt + this.#everyMicros, site.now() + 1);
      }
      await site.wait(Math.max(0, Math.min(end, this.#dueAt) - site.now()));
      if (this.#breakdown) throw this.#breakdown.error;
    }
  }

  /** Makes no more, and gives every outcome. */
  async finish(): Promise<CallOutcome[]> {
    while (this.#open > 0) await this.#site.wait(this.#everyMicros);
    if (this.#breakdown) throw this.#breakdown.error;
    return this.outcomes;
  }

  async #call(): Promise<void> {
    const index = this.#made++;
    this.#open++;
    try {
      this.outcomes[index] = await this.#site.call(this.#requestOf(index));
    } catch (error) {
      this.#breakdown ??= { error };
    }
    this.#open--;
  }
}
