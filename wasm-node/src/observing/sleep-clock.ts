/** Adds up the time for which a node's receivers are off. */
export class SleepClock {
  #asleepSince: number | undefined;
  #earlierMicros = 0;

  get isAsleep(): boolean {
    return this.#asleepSince !== undefined;
  }

  /** A node that has stopped is not asleep. */
  note(isAsleep: boolean, micros: number): void {
    this.#earlierMicros = this.microsUpTo(micros);
    this.#asleepSince = isAsleep ? micros : undefined;
  }

  microsUpTo(micros: number): number {
    return this.#earlierMicros + micros - (this.#asleepSince ?? micros);
  }
}
