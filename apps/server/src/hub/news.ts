/** Wakes those who wait for a change. They note the `edition` before they look, and so miss none. */
export class News {
  #edition = 0;
  readonly #waiting = new Set<() => void>();

  get edition(): number {
    return this.#edition;
  }

  tell(): void {
    this.#edition++;
    for (const wake of this.#waiting) wake();
  }

  /** Resolves on news after that edition, when the time is up, or when the signal aborts. */
  after(edition: number, millis: number, signal: AbortSignal): Promise<void> {
    if (edition !== this.#edition || signal.aborted) return Promise.resolve();
    return new Promise((resolve) => {
      const wake = () => {
        clearTimeout(timer);
        this.#waiting.delete(wake);
        signal.removeEventListener("abort", wake);
        resolve();
      };
      const timer = setTimeout(wake, millis);
      this.#waiting.add(wake);
      signal.addEventListener("abort", wake);
    });
  }

  /** Looks now and on each change. Gives nothing if the time is up, or the signal aborts, first. */
  async until<T>(
    look: () => T | Promise<T>,
    millis: number,
    signal: AbortSignal,
  ): Promise<T | undefined> {
    const end = performance.now() + millis;
    while (!signal.aborted) {
      const { edition } = this;
      const found = await look();
      if (found) return found;
      if (performance.now() >= end) break;
      await this.after(edition, end - performance.now(), signal);
    }
    return undefined;
  }
}
