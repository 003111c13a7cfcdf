const UNSCHEDULED = -1;

/** Something that can be put on a timeline again and again, though at one time at once. */
export class Alarm {
  readonly action: () => void;
  /** These two are the timeline's. */
  order = 0;
  index = UNSCHEDULED;

  constructor(action: () => void) {
    this.action = action;
  }
}

/** Virtual time: a binary heap of what happens next. Ties keep the order of scheduling. */
export class Timeline {
  readonly #heap: Alarm[] = [];
  /** When each is due. Side by side, they are compared without a visit to any alarm. */
  readonly #times: number[] = [];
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
    if (due >= (isSet ? this.#timeAt(alarm.index) : Infinity)) return;
    alarm.order = this.#order++;
    this.#raise(alarm, due, isSet ? alarm.index : this.#heap.length);
  }

  cancel(alarm: Alarm): void {
    const { index } = alarm;
    if (index === UNSCHEDULED) return;
    alarm.index = UNSCHEDULED;
    const last = this.#heap.pop();
    const due = this.#times.pop() ?? Infinity;
    if (!last || last === alarm) return;
    this.#sink(last, due, index);
    if (last.index === index) this.#raise(last, due, index);
  }

  /** When the next event is due: perhaps never. */
  get next(): number {
    return this.#timeAt(0);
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
    this.#now = this.next;
    this.cancel(next);
    next.action();
    return true;
  }

  #raise(alarm: Alarm, due: number, from: number): void {
    let index = from;
    while (index > 0) {
      const parent = (index - 1) >> 1;
      if (this.#precedes(parent, alarm, due)) break;
      this.#move(parent, index);
      index = parent;
    }
    this.#put(alarm, due, index);
  }

  #sink(alarm: Alarm, due: number, from: number): void {
    let index = from;
    for (let left = 2 * index + 1; left < this.#heap.length; left = 2 * index + 1) {
      const right = left + 1 < this.#heap.length ? this.#heap[left + 1] : undefined;
      const child = !right || this.#precedes(left, right, this.#timeAt(left + 1)) ? left : left + 1;
      if (!this.#precedes(child, alarm, due)) break;
      this.#move(child, index);
      index = child;
    }
    this.#put(alarm, due, index);
  }

  #timeAt(index: number): number {
    return this.#times[index] ?? Infinity;
  }

  #precedes(index: number, other: Alarm, otherDue: number): boolean {
    const due = this.#timeAt(index);
    return due === otherDue ? (this.#heap[index]?.order ?? 0) < other.order : due < otherDue;
  }

  #move(from: number, to: number): void {
    const alarm = this.#heap[from];
    if (alarm) this.#put(alarm, this.#timeAt(from), to);
  }

  #put(alarm: Alarm, due: number, index: number): void {
    this.#heap[index] = alarm;
    this.#times[index] = due;
    alarm.index = index;
  }
}
