// What an instance is an instance of.

import { quote } from "@ambience/manifest-model/yaml";
import { identifierFor } from "../names.ts";
import { Fault } from "../problems.ts";
import { str, type Thing, type Unknown } from "../python/values.ts";
import { type Context, didYouMean, missingFolders } from "./context.ts";
import type { Implementation, InterfaceName } from "./model.ts";
import type { ArgumentReader, Needed } from "./reader.ts";

export function readInterface(read: ArgumentReader, needed: Needed): InterfaceName {
  const served = read.thing(needed, "interface");
  const module = read.thing(read.required(served, "module"), "LidlModule");
  return { name: read.textOf(served, "name"), path: read.textOf(module, "abs_path") };
}

export class Implementations {
  readonly #context: Context;
  readonly #known = new Map<Thing | string, Implementation>();

  constructor(context: Context) {
    this.#context = context;
  }

  /** Of a call that declares an instance. */
  of(call: Thing): Implementation {
    const { read } = this.#context;
    const isExtern = call.type === "extern_service";
    const needed = read.required(call, isExtern ? "extern" : "serv");
    const { value } = needed;
    if (value.kind === "unknown" && value.missing) return this.#invent(value.missing, value);
    const made = read.thing(needed, isExtern ? "ExternService" : "implementation");
    return this.#once(made, () => {
      const slots = read.entries(read.optional(made, "deps"));
      return {
        name: read.textOf(made, "name").value,
        serves: readInterface(read, read.required(made, "iface")),
        slots: new Map(slots.map(([slot, needs]) => [slot.value, readInterface(read, needs)])),
        at: call.at,
      };
    });
  }

  /** Its slots are whatever its instances fill. */
  #invent(name: string, { at }: Unknown): Implementation {
    const { names, isExcerpt, problems, budget } = this.#context;
    return this.#once(name, () => {
      budget.spend(names.size, at);
      const declared = [...names].flatMap(([each, value]) =>
        value.kind === "thing" && value.type === "implementation" ? each : [],
      );
      const near = didYouMean(name, declared);
      const message = `the implementation ${quote(name)} is not declared`;
      if (near || !isExcerpt) {
        const hint = near ?? missingFolders(this.#context) ?? "declare it with implement()";
        throw new Fault(at, "unknown-implementation", message, hint);
      }
      const outcome = `${message}, so it gets an interface with no procedures`;
      problems.warning(at, "undeclared-implementation", outcome, missingFolders(this.#context));
      const serves = { name: str(`imported::${identifierFor(name)}`, at) };
      return { name, serves, slots: new Map(), at };
    });
  }

  #once(key: Thing | string, make: () => Implementation): Implementation {
    const implementation = this.#known.get(key) ?? make();
    this.#known.set(key, implementation);
    return implementation;
  }
}
