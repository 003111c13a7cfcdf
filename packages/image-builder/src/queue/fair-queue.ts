import { sum } from "@ambience/basics";

/** A tenant keeps its place for this much of the compiler's time, which is several edits' worth. */
export const TURN_MS = 2000;

/** One build's place. It is kept between the build's jobs, so that a link follows its compilation. */
export interface Ticket {
  /** Waits for a slot. Rejects with the signal's reason if that comes first. */
  take(signal: AbortSignal): Promise<Slot>;
  close(): void;
}

export interface Slot {
  release(): void;
}

interface Tenant {
  /** Of its open builds. */
  listeners: Set<(position: number) => void>;
  waiting: Set<(slot: Slot) => void>;
  running: number;
  /** How many of those have outlasted a turn. */
  slow: number;
  usedMs: number;
  toldPosition?: number | undefined;
}

/**
 * Tenants stand in a line, and a free slot goes to the first with a job. One that has used its turn
 * goes to the back. A job that outlasts a turn gives its slot to the other tenants and runs on
 * beside them, so at most twice as many jobs run as there are slots.
 */
export class FairQueue {
  readonly #line = new Map<string, Tenant>();
  #slots: number;

  constructor(slots: number) {
    this.#slots = slots;
  }

  resize(slots: number): void {
    this.#slots = slots;
    this.#advance();
  }

  /** `onPosition` counts from 1, and is called while the tenant waits with no job running. */
  enter(name: string, onPosition: (position: number) => void): Ticket {
    const tenant = this.#line.get(name) ?? newTenant();
    this.#line.set(name, tenant);
    tenant.listeners.add(onPosition);
    tenant.toldPosition = undefined;
    return {
      take: (signal) => this.#take(tenant, signal),
      close: () => {
        tenant.listeners.delete(onPosition);
        this.#advance();
      },
    };
  }

  #take(tenant: Tenant, signal: AbortSignal): Promise<Slot> {
    return new Promise((resolve, reject) => {
      signal.throwIfAborted();
      const grant = (slot: Slot) => {
        signal.removeEventListener("abort", leave);
        resolve(slot);
      };
      const leave = () => {
        tenant.waiting.delete(grant);
        reject(signal.reason);
        this.#advance();
      };
      signal.addEventListener("abort", leave);
      tenant.waiting.add(grant);
      this.#advance();
    });
  }

  #advance(): void {
    // A tenant that is put back during this loop is met again at its end.
    for (const [name, tenant] of this.#line) {
      if (tenant.listeners.size + tenant.waiting.size + tenant.running === 0) {
        this.#line.delete(name);
      }
      for (const grant of tenant.waiting) {
        if (!this.#mayStart(tenant)) break;
        tenant.waiting.delete(grant);
        grant(this.#occupy(tenant));
        // Only after one more job, so that the link of a long compilation does not wait for everyone.
        if (tenant.usedMs < TURN_MS) continue;
        tenant.usedMs = 0;
        this.#line.delete(name);
        this.#line.set(name, tenant);
        break;
      }
    }
    this.#tellPositions();
  }

  #mayStart(tenant: Tenant): boolean {
    const others = [...this.#line.values()].filter((each) => each !== tenant);
    if (tenant.slow > 0 && others.length > 0) return false;
    const running = others.reduce((total, each) => total + each.running, tenant.running);
    const lent = sum(others.map((each) => each.slow));
    return running < this.#slots + Math.min(lent, this.#slots);
  }

  #occupy(tenant: Tenant): Slot {
    const began = performance.now();
    let isSlow = false;
    const timer = setTimeout(() => {
      isSlow = true;
      tenant.slow++;
      this.#advance();
    }, TURN_MS);
    tenant.running++;
    tenant.toldPosition = undefined;
    return {
      release: () => {
        clearTimeout(timer);
        tenant.running--;
        if (isSlow) tenant.slow--;
        tenant.usedMs += performance.now() - began;
        this.#advance();
      },
    };
  }

  #tellPositions(): void {
    const stalled = [...this.#line.values()].filter(
      ({ waiting, running }) => waiting.size > 0 && running === 0,
    );
    for (const [index, tenant] of stalled.entries()) {
      if (tenant.toldPosition === index + 1) continue;
      tenant.toldPosition = index + 1;
      for (const listener of tenant.listeners) listener(index + 1);
    }
  }
}

function newTenant(): Tenant {
  return { listeners: new Set(), waiting: new Set(), running: 0, slow: 0, usedMs: 0 };
}
