/** A seeded generator of 32-bit numbers: a Weyl sequence through an integer hash. */
export class Random {
  #state: number;

  /** Each `stream` of a seed is its own sequence, so one node's draws do not shift another's. */
  constructor(seed: number, stream: number) {
    this.#state = mix(mix(seed) ^ stream);
  }

  word(): number {
    this.#state = (this.#state + 0x9e3779b9) >>> 0;
    return mix(this.#state);
  }

  /** From 0 up to, but not including, 1. */
  fraction(): number {
    return this.word() / 2 ** 32;
  }
}

function mix(word: number): number {
  const once = Math.imul(word ^ (word >>> 16), 0x85ebca6b);
  const twice = Math.imul(once ^ (once >>> 13), 0xc2b2ae35);
  return (twice ^ (twice >>> 16)) >>> 0;
}
