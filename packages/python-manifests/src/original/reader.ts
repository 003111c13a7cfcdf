// Reads recorded arguments once they are needed. Only then is a wrong or unknown one a fault.

import { quote } from "@ambience/manifest-model/yaml";
import { type Budget, Fault, OverLimit } from "../problems.ts";
import { current, describe, type Text, type Thing, type Value } from "../python/values.ts";

/** A value, and the call that needs it. */
export interface Needed {
  value: Value;
  name: string;
  owner: Thing;
}

export class ArgumentReader {
  readonly #budget: Budget;

  constructor(budget: Budget) {
    this.#budget = budget;
  }

  /** Nothing if it was left out, or is `None`. */
  optional(owner: Thing, name: string): Needed | undefined {
    const value = owner.fields.get(name);
    return value && value.kind !== "none" ? { value, name, owner } : undefined;
  }

  required(owner: Thing, name: string): Needed {
    return { value: owner.fields.get(name) ?? { kind: "none", at: owner.at }, name, owner };
  }

  known({ value: given, name, owner }: Needed): Value {
    const value = current(given);
    this.#budget.spend(value.kind === "str" ? 1 + value.value.length / 16 : 1, owner.at);
    if (value.kind !== "unknown") return value;
    const { file, start } = owner.at;
    const hint = `${quote(name)} of the ${owner.type} at ${file}:${start.line} depends on it`;
    throw new Fault(value.at, "unsupported-python", value.why, hint);
  }

  mismatch({ value, name, owner }: Needed, expected: string): Fault {
    const message = `expected ${expected} for ${quote(name)}, but found ${describe(value)}`;
    // A value that was made elsewhere, such as by a variable, is not at fault there.
    const { file, start, end } = owner.at;
    const { line } = value.at.start;
    const isWithin = value.at.file === file && line >= start.line && line <= end.line;
    return new Fault(isWithin ? value.at : owner.at, "bad-argument", message);
  }

  text(needed: Needed): Text {
    const value = this.known(needed);
    if (value.kind !== "str") throw this.mismatch(needed, "a string");
    return value;
  }

  /** A string or a whole number, as text. */
  scalar(needed: Needed): string {
    const value = this.known(needed);
    return value.kind === "int" ? `${value.value}` : this.text(needed).value;
  }

  /** For what the original never checks. */
  ifPossible<T>(read: () => T): T | undefined {
    try {
      return read();
    } catch (error) {
      if (error instanceof Fault && !(error instanceof OverLimit)) return undefined;
      throw error;
    }
  }

  textOf(owner: Thing, name: string): Text {
    return this.text(this.required(owner, name));
  }

  thing(needed: Needed, type: string): Thing {
    const value = this.known(needed);
    if (value.kind === "thing" && value.type === type) return value;
    throw this.mismatch(needed, describe({ ...needed.owner, type }));
  }

  items(needed: Needed | undefined): Needed[] {
    if (!needed) return [];
    const whole = this.known(needed);
    if (!("items" in whole)) throw this.mismatch(needed, "a list");
    this.#budget.spend(whole.items.length, needed.owner.at);
    return whole.items.map((value) => ({ ...needed, value }));
  }

  entries(needed: Needed | undefined): [key: Text, value: Needed][] {
    if (!needed) return [];
    const whole = this.known(needed);
    if (whole.kind !== "dict") throw this.mismatch(needed, "a dict");
    return [...whole.entries.values()].map(([written, value]) => {
      const key = this.text({ ...needed, value: written });
      return [key, { ...needed, name: key.value, value }];
    });
  }
}
