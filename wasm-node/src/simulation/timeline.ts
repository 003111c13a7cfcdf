const UNSCHEDULED = -1;

/** Something that can be put on a timeline again and again, though at one time at once. */
export class Alarm {
  readonly action: () => void;
  /** These three are the timeline's. */
  micros = 0;
  order = 0;
  index = UNSCHEDULED;

  constructor(action: () => void) {
    this.action = action;
  }
}

/** Virtual time: a binary heap of what happens next. Ties keep the order of scheduling. */
export class Timeline {
  readonly #heap: Alarm[] = [];
  #order = 0;
  #now = 0;

  get now(): number {
    return this.#now;
  }

  at(micros: number, action: () => void): void {
    this.ringBy(micros, new Alarm(action));
  }

  /** Sets the alarm for that time, unless it is set for no later one. */
  ringBy(micros: number, alarm: Alarm): void {
    const due = Math.max(micros, this.#now);
    const isSet = alarm.index !== UNSCHEDULED;
    if (due >= (isSet ? alarm.micros : Infinity)) return;
    alarm.micros = due;
    alarm.order = this.#order++;
    this.#raise(alarm, isSet ? alarm.index : this.#heap.length);
  }

  cancel(alarm: Alarm): void {
    const { index } = alarm;
    if (index === UNSCHEDULED) return;
    alarm.index = UNSCHEDULED;
    const last = this.#heap.pop();
    if (!last || last === alarm) return;
    this.#sink(last, index);
    if (last.index === index) this.#raise(last, index);
  }

  /** When the next event is due: perhaps never. */
  get next(): number {
    return this.#heap[0]?.micros ?? Infinity;
  }

  /** Runs all that is due up to and at that time, and leaves the clock there. */
  runTo(micros: number): void {
    while (this.next <= micros && this.step());
    this.#now = Math.max(this.#now, micros);
  }

  /** Jumps to the next event and runs it. False if there is none. */
  step(): boolean {
    const next = this.#heap[0];
    if (!next) return false;
    this.cancel(next);
    this.#now = next.micros;
    next.action();
    return true;
  }

  #raise(alarm: Alarm, from: number): void {
    let index = from;
    while (index > 0) {
      const parentIndex = (index - 1) >> 1;
      const parent = this.#heap[parentIndex];
      if (!parent || precedes(parent, alarm)) break;
      this.#put(parent, index);
      index = parentIndex;
    }
    this.#put(alarm, index);
  }

  #sink(alarm: Alarm, from: number): void {
    let index = from;
    for (;;) {
      const left = this.#heap[2 * index + 1];
      const right = this.#heap[2 * index + 2];
      const child = left && right && precedes(right, left) ? right : left;
      if (!child || precedes(alarm, child)) break;
      const childIndex = child.index;
      this.#put(child, index);
      index = childIndex;
    }
    this.#put(alarm, index);
  }

  #put(alarm: Alarm, index: number): void {
    this.#heap[index] = alarm;
    alarm.index = index;
  }
}

function precedes(a: Alarm, b: Alarm): boolean {
  return a.micros === b.micros ? a.order < b.order : a.micros < b.micros;
}
