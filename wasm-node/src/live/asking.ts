/** How often a node that is being waited for is asked for its status. */
export const GREETING_MILLISECONDS = 100;
/**
 * A node that leaves this long a run of greetings unanswered is taken to be gone. An emulator boots
 * sooner. They are counted rather than timed, so that time for which the tab slept is not held
 * against it.
 */
const SILENT_MILLISECONDS = 30_000;

/** A channel may lose a question or its answer, so it is asked again and again. */
interface Question<T> {
  ask(): void;
  /** A new object for each answer. */
  latest(): T | undefined;
  isEnough(answer: T): boolean;
}

export class SilentNodeError extends Error {
  constructor(node: string) {
    super(`Node ${node} has not answered for ${SILENT_MILLISECONDS / 1000} s.`);
  }
}

/** A live owner's open questions to its nodes. */
export class Asking {
  isClosed = false;
  readonly #requireThere: (node: string) => void;
  readonly #repeatMilliseconds: number;
  readonly #wakers = new Set<() => void>();

  /** `requireThere` throws for a node that is not worth waiting for. */
  constructor(requireThere: (node: string) => void, repeatMilliseconds = GREETING_MILLISECONDS) {
    this.#requireThere = requireThere;
    this.#repeatMilliseconds = repeatMilliseconds;
  }

  async until<T>(node: string, { ask, latest, isEnough }: Question<T>): Promise<T> {
    let seen = latest();
    let unanswered = 0;
    let askedAt = -Infinity;
    while (!this.isClosed) {
      this.#requireThere(node);
      if (performance.now() - askedAt >= this.#repeatMilliseconds) {
        askedAt = performance.now();
        unanswered++;
        ask();
      }
      await this.#nextMessage();
      const answer = latest();
      if (answer && answer !== seen) {
        if (isEnough(answer)) return answer;
        seen = answer;
        unanswered = 0;
      } else if (unanswered * this.#repeatMilliseconds > SILENT_MILLISECONDS) {
        throw new SilentNodeError(node);
      }
    }
    throw new Error("The cluster has stopped.");
  }

  #nextMessage(): Promise<void> {
    return new Promise((resolve) => {
      const wake = () => {
        clearTimeout(timer);
        this.#wakers.delete(wake);
        resolve();
      };
      const timer = setTimeout(wake, GREETING_MILLISECONDS);
      this.#wakers.add(wake);
    });
  }

  /** Call it when an answer may have come. */
  wake(): void {
    for (const wake of [...this.#wakers]) wake();
  }
}
