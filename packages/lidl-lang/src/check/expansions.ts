import type { Location } from "../diagnostic.ts";
import { limits } from "../limits.ts";
import type { Problems } from "../problems.ts";
import type { Declaration } from "./scopes.ts";

class TooDeep extends Error {}

/** Keeps the expansion of names finite: it finds cycles, and bounds depth and work. */
export class Expansions {
  readonly #problems: Problems;
  /** The declarations being expanded, outermost first. */
  #open: Declaration[] = [];
  #genericInstances = 0;

  constructor(problems: Problems) {
    this.#problems = problems;
  }

  /** Too much depth is the fault of the outermost declaration: those inside it may be sound. */
  outermost<T>(at: Location, expand: () => T | undefined): T | undefined {
    try {
      return expand();
    } catch (error) {
      if (!(error instanceof TooDeep)) throw error;
      this.#open = [];
      return this.#problems.add(at, "too-deep", `this nests more than ${limits.nesting} deep`);
    }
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
    if (name !== declaration.name && ++this.#genericInstances > limits.genericInstances) {
      const message = `generics have at most ${limits.genericInstances} instances in all`;
      return this.#problems.add(at, "schema-too-large", message);
    }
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
