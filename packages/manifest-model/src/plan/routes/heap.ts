/** A priority queue: `pop` gives the least item. */
export class Heap<T> {
  #items: T[] = [];
  #compare: (a: T, b: T) => number;

  constructor(compare: (a: T, b: T) => number) {
    this.#compare = compare;
  }

  push(item: T): void {
    let hole = this.#items.length;
    while (hole > 0) {
      const parent = (hole - 1) >> 1;
      if (this.#compare(this.#at(parent), item) <= 0) break;
      this.#items[hole] = this.#at(parent);
      hole = parent;
    }
    this.#items[hole] = item;
  }

  pop(): T | undefined {
    const least = this.#items[0];
    const last = this.#items.pop();
    const count = this.#items.length;
    if (last === undefined || count === 0) return least;
    let hole = 0;
    for (let child = 1; child < count; child = 2 * hole + 1) {
      if (child + 1 < count && this.#compare(this.#at(child + 1), this.#at(child)) < 0) child += 1;
      if (this.#compare(last, this.#at(child)) <= 0) break;
      this.#items[hole] = this.#at(child);
      hole = child;
    }
    this.#items[hole] = last;
    return least;
  }

  #at(index: number): T {
    return this.#items[index] as T;
  }
}
