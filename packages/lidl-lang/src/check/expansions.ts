import type { Location } from "../diagnostic.ts";
import { limits } from "../limits.ts";
import type { Problems } from "../problems.ts";
import type { Declaration } from "./scopes.ts";

class TooDeep extends Error {}
class TooMuchWork extends Error {}

/** Keeps the expansion of names finite: it finds cycles, and bounds depth and work. */
export class Expansions {
  readonly #problems: Problems;
  /** The declarations being expanded, outermost first. */
  #open: Declaration[] = [];
  #stepsLeft: number = limits.expansionSteps;

  constructor(problems: Problems) {
    this.#problems = problems;
  }

  /** Too much depth is the fault of the outermost declaration: those inside it may be sound. */
  outermost<T>(at: Location, expand: () => T | undefined): T | undefined {
    if (this.#stepsLeft < 0) return undefined;
    try {
      return expand();
    } catch (error) {
      if (error instanceof TooMuchWork) {
        const message = `expanding the schema takes more than ${limits.expansionSteps} steps`;
        return this.#problems.add(at, "schema-too-large", message, "use fewer generics or bases");
      }
      if (!(error instanceof TooDeep)) throw error;
      this.#open = [];
      const message = `this nests more than ${limits.nesting} deep`;
      return this.#problems.add(at, "too-deep", message, "use fewer levels");
    }
  }

  /** Generics and inheritance let a short text ask for any amount of work. */
  spend(steps: number): void {
    this.#stepsLeft -= steps;
    if (this.#stepsLeft < 0) throw new TooMuchWork();
  }

  /** Expands the use at `at` of a declaration, unless `known` already has `name`. */
  once<T>(
    known: Map<string, T | undefined>,
    name: string,
    declaration: Declaration,
    at: Location,
    expand: () => T | undefined,
  ): T | undefined {
    if (known.has(name)) return known.get(name);
    if (this.#open.includes(declaration)) return this.#reportCycle(declaration, at);
    if (this.#open.length > limits.nesting) throw new TooDeep();
    this.#open.push(declaration);
    const result = expand();
    this.#open.pop();
    known.set(name, result);
    return result;
  }

  #reportCycle(declaration: Declaration, at: Location): undefined {
    const cycle = [...this.#open.slice(this.#open.indexOf(declaration)), declaration];
    const message = `\`${declaration.name}\` is defined in terms of itself`;
    const hint = cycle.map(({ name }) => name).join(" -> ");
    return this.#problems.add(at, "recursive-type", message, hint);
  }
}
