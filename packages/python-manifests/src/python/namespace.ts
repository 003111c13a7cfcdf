// The names that all files share, and what becomes of them when Python is not evaluated.

import type { Location } from "@ambience/lidl-lang";
import type { Budget, Problems } from "../problems.ts";
import { mentionsIn } from "./mentions.ts";
import type { Syntax } from "./syntax.ts";
import { type Unknown, unknown, type Value } from "./values.ts";

/** With these, Python can do anything to the namespace without naming it. */
const dynamic = new Set(["exec", "eval", "globals", "locals", "vars", "__import__"]);

/** What Python that was not evaluated could have done. */
export interface Effects {
  declares: boolean;
  changes: boolean;
}

export class Namespace {
  readonly names = new Map<string, Value>();
  readonly budget: Budget;
  readonly #problems: Problems;
  /** Whether the file in hand is in an `.ambience` folder, which also holds the original's build code. */
  isShared = false;

  constructor(problems: Problems, budget: Budget) {
    this.#problems = problems;
    this.budget = budget;
  }

  lookUp(name: string, at: Location): Value {
    return this.names.get(name) ?? { ...unknown(`'${name}' is not defined`, at), missing: name };
  }

  /** Of something that was left out. Only the deployment's own files must be understood whole. */
  tell(at: Location, why: string): void {
    if (this.isShared) this.warn(at, why);
    else this.#problems.error(at, "unsupported-python", why, "an import never runs Python");
  }

  warn(at: Location, why: string): void {
    this.#problems.warning(at, "skipped-python", `${why}, so this is skipped`);
  }

  /** Stands in for running `code`: all that it could bind or change becomes unknown. */
  skip(code: Syntax, cause: Unknown): Effects {
    const effects = this.expose([{ ...cause, code }], cause);
    for (const name of mentionsIn(code).binds) {
      const before = this.names.get(name);
      this.names.set(name, { ...cause, code, sources: before && [before] });
    }
    return effects;
  }

  /** Stands in for a call that gets these values, and may call and change all that they reach. */
  expose(values: Value[], cause: Unknown): Effects {
    const effects = { declares: false, changes: false };
    const change = unknown(`${cause.why}, and could change a value that is needed`, cause.at);
    const reached = new Set(values);
    const reach = (more: Iterable<Value> = []) => {
      for (const value of more) {
        this.budget.spend(1, cause.at);
        reached.add(value);
      }
    };
    for (const value of reached) {
      if (value.kind === "list" || value.kind === "dict") value.spoiled ??= change;
      effects.changes ||= value.spoiled !== undefined;
      if ("items" in value) reach(value.items);
      if (value.kind === "dict") reach([...value.entries.values()].flat());
      if (value.kind === "thing") effects.changes ||= value.type !== "module";
      if (value.kind === "function") {
        effects.declares ||= value.declares === true;
        reach(value.owner && [value.owner]);
      }
      if (value.kind !== "unknown") continue;
      effects.declares ||= dynamic.has(value.missing ?? "");
      reach(value.sources);
      if (!value.code) continue;
      const { reads, globals, size } = mentionsIn(value.code);
      this.budget.spend(size, cause.at);
      reach([...reads].map((name) => this.lookUp(name, cause.at)));
      for (const name of globals) {
        this.names.set(name, change);
        effects.changes = true;
      }
    }
    return effects;
  }
}
