import type { Diagnostic, Location } from "@ambience/lidl-lang";
import { limits } from "./limits.ts";

/** An error that ends the work in hand. */
export class Fault extends Error {
  readonly diagnostic: Diagnostic;

  constructor(at: Location, code: string, message: string, hint?: string) {
    super(message);
    this.diagnostic = diagnosticOf("error", at, code, message, hint);
  }
}

/** A fault after which nothing else is worth trying. */
export class OverLimit extends Fault {
  constructor(at: Location, message: string) {
    super(at, "over-limit", message);
  }
}

function diagnosticOf(
  severity: Diagnostic["severity"],
  { file, start, end }: Location,
  code: string,
  message: string,
  hint?: string,
): Diagnostic {
  return { file, start, end, severity, code, message, ...(hint !== undefined && { hint }) };
}

export class Problems {
  readonly #found = {
    error: new Map<string, Diagnostic>(),
    warning: new Map<string, Diagnostic>(),
  };

  get failed(): boolean {
    return this.#found.error.size > 0;
  }

  /** Errors come last, where a terminal leaves them in sight. */
  list(): Diagnostic[] {
    return [...this.#found.warning.values(), ...this.#found.error.values()];
  }

  error(at: Location, code: string, message: string, hint?: string): undefined {
    this.add(diagnosticOf("error", at, code, message, hint));
  }

  warning(at: Location, code: string, message: string, hint?: string): undefined {
    this.add(diagnosticOf("warning", at, code, message, hint));
  }

  add(problem: Diagnostic): void {
    const { severity, file, start, message } = problem;
    const found = this.#found[severity];
    // A loop or a shared platform meets one fault many times.
    const key = `${file}:${start.line}:${start.column} ${message}`;
    if (found.size < limits.problems) found.set(key, problem);
    else if (found.size === limits.problems && !found.has(key)) {
      const more = `there are more ${severity}s; only ${limits.problems} are shown`;
      found.set("", diagnosticOf(severity, problem, "too-many-problems", more));
    }
  }

  /** Gives nothing if the work ends in a fault, which is then reported. */
  attempt<T>(work: () => T): T | undefined {
    // Further errors are dropped, so their hints are not worth working out.
    if (this.#found.error.size > limits.problems) return undefined;
    try {
      return work();
    } catch (error) {
      if (!(error instanceof Fault) || error instanceof OverLimit) throw error;
      this.add(error.diagnostic);
      return undefined;
    }
  }
}

/** Counts an import's work, so that no loop or shared list can make it long. */
export class Budget {
  #left: number = limits.steps;

  spend(steps: number, at: Location): void {
    this.#left -= steps;
    if (this.#left < 0) throw new OverLimit(at, `the manifests take over ${limits.steps} steps`);
  }
}

export function limitNesting(depth: number, at: Location): void {
  if (depth > limits.nesting) throw new OverLimit(at, `this is nested over ${limits.nesting} deep`);
}
