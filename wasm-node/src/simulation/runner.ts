import type { Timeline } from "./timeline.ts";

/** A long run lets its thread breathe this often, so that it can be stopped. */
const INSTANTS_PER_SLICE = 20_000;

/** Moves a simulation's time, until it is stopped. */
export class Runner {
  isStopped = false;
  readonly #timeline: Timeline;
  readonly #onStill: () => void;

  /** `onStill` hears when a run ends because nothing is left to happen. */
  constructor(timeline: Timeline, onStill: () => void) {
    this.#timeline = timeline;
    this.#onStill = onStill;
  }

  tick(limitMicros: number): void {
    this.#timeline.runTo(Math.min(this.#timeline.next, limitMicros));
  }

  /** Runs the rest of this microsecond. */
  settle(): void {
    if (!this.isStopped) this.#timeline.runTo(this.#timeline.now);
  }

  async until(isDone: () => boolean, limitMicros = Infinity): Promise<void> {
    for (let instants = 1; !this.isStopped && !isDone(); instants++) {
      if (Math.min(this.#timeline.next, limitMicros) === Infinity) return this.#onStill();
      this.tick(limitMicros);
      if (instants % INSTANTS_PER_SLICE === 0) await new Promise((resume) => setTimeout(resume));
    }
  }

  /** Runs until what `open` begins has ended. Undefined if it never does. */
  async outcomeOf<T>(open: (onEnd: (outcome: T) => void) => void): Promise<T | undefined> {
    let ended: T | undefined;
    open((outcome) => {
      ended = outcome;
    });
    await this.until(() => ended !== undefined);
    return ended;
  }
}
