// Waiting for news, and for the next try.

/** Wakes one waiter. A ring while nobody waits is kept for the next wait. */
export class Bell {
  #hasRung = false;
  #wake: (() => void) | undefined;

  ring(): void {
    this.#hasRung = true;
    this.#wake?.();
  }

  /** Resolves on a ring, when the signal aborts, or once that time has passed. */
  async wait(signal: AbortSignal, millis?: number): Promise<void> {
    if (!this.#hasRung && !signal.aborted) {
      await new Promise<void>((resolve) => {
        const wake = () => {
          clearTimeout(timer);
          signal.removeEventListener("abort", wake);
          resolve();
        };
        const timer = millis === undefined ? undefined : setTimeout(wake, millis);
        signal.addEventListener("abort", wake);
        this.#wake = wake;
      });
    }
    this.#hasRung = false;
  }
}

/** Resolves early if the signal aborts. */
export function pause(millis: number, signal: AbortSignal): Promise<void> {
  return new Bell().wait(signal, millis);
}

const firstPauseMillis = 250;

/** Pauses that double. They vary, so that agents do not all return to their hub at once. */
export class Backoff {
  readonly #longestMillis: number;
  #millis = firstPauseMillis;

  constructor(longestMillis: number) {
    this.#longestMillis = longestMillis;
  }

  next(): number {
    const millis = this.#millis;
    this.#millis = Math.min(2 * millis, this.#longestMillis);
    return millis * (1 - Math.random() / 4);
  }

  reset(): void {
    this.#millis = firstPauseMillis;
  }
}

/** A moment on the clock that never jumps. */
export const now = () => performance.now();
export const millisSince = (moment: number) => Math.round(now() - moment);
