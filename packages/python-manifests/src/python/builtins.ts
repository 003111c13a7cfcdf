// The few functions and methods of Python's own that are evaluated.

import type { Location } from "@ambience/lidl-lang";
import type { Budget } from "../problems.ts";
import { itemsOf, setItem, textOf, unfit } from "./operators.ts";
import {
  type Builtin,
  type Call,
  current,
  int,
  keyOf,
  list,
  none,
  tuple,
  unknown,
  type Value,
} from "./values.ts";

/** Gives nothing for arguments that it does not take. */
type Body = (values: Value[], at: Location) => Value | undefined;

function builtin(name: string, at: Location, body: Body, owner?: Value): Builtin {
  const call = ({ positional, named, at }: Call) => {
    const given = positional.map(current);
    const result = named.size === 0 ? body(given, at) : undefined;
    if (result) return result;
    const refused =
      given.find((each) => each.kind === "unknown") ??
      unknown(`${name}() with these arguments is not evaluated`, at, given);
    if (owner) owner.spoiled = refused;
    return refused;
  };
  return { kind: "function", at, owner, call };
}

export function pythonFunctions(budget: Budget, home: Location): [string, Value][] {
  const range: Body = (values, at) => {
    const bounds = values.flatMap((each) => (each.kind === "int" ? each.value : []));
    const [from, to, step = 1n] = bounds.length === 1 ? [0n, ...bounds] : bounds;
    if (from === undefined || to === undefined) return undefined;
    if (bounds.length < values.length || bounds.length > 3 || step <= 0n) return undefined;
    const length = Math.max(0, Number((to - from + step - 1n) / step));
    budget.spend(length, at);
    const nth = (_: unknown, index: number) => int(from + BigInt(index) * step, at);
    return list(Array.from({ length }, nth), at);
  };
  const ofItems =
    (body: (items: Value[], at: Location) => Value): Body =>
    ([only, extra], at) => {
      const items = only && !extra ? itemsOf(only) : undefined;
      return items && body(items, at);
    };
  const bodies: Record<string, Body> = {
    range,
    len: ofItems((items, at) => int(BigInt(items.length), at)),
    list: ofItems((items, at) => list([...items], at)),
    enumerate: ofItems((items, at) => {
      const pairs = items.map((item, index) => tuple([int(BigInt(index), at), item], at));
      return list(pairs, at);
    }),
    str: ([only, extra], at) => (only && !extra ? textOf(only, at) : undefined),
  };
  return [
    ["print", { kind: "function", at: home, call: ({ at }) => none(at) }],
    ...Object.entries(bodies).map(([name, body]): [string, Value] => [
      name,
      builtin(name, home, body),
    ]),
  ];
}

function methodsOf(owner: Value, budget: Budget): Record<string, Body> {
  if (owner.kind === "list") {
    const add = (items: Value[] | undefined, at: Location) => {
      budget.spend(items?.length ?? 0, at);
      for (const item of [...(items ?? [])]) owner.items.push(item);
      return items && none(at);
    };
    return {
      append: (values, at) => add(values.length === 1 ? values : undefined, at),
      extend: ([only, extra], at) => add(only && !extra ? itemsOf(only) : undefined, at),
    };
  }
  if (owner.kind !== "dict") return {};
  const view =
    (pick: (entry: [Value, Value], at: Location) => Value): Body =>
    (_, at) => {
      const items = [...owner.entries.values()].map((entry) => pick(entry, at));
      return list(items, at);
    };
  return {
    items: view((entry, at) => tuple([...entry], at)),
    keys: view(([key]) => key),
    values: view(([, value]) => value),
    get([index, otherwise], at) {
      const key = index && keyOf(index);
      return key === undefined ? undefined : (owner.entries.get(key)?.[1] ?? otherwise ?? none(at));
    },
    update([other], at) {
      if (other?.kind !== "dict") return undefined;
      budget.spend(other.entries.size, at);
      for (const [key, value] of other.entries.values()) setItem(owner, key, value);
      return none(at);
    },
  };
}

/** `owner.name` */
export function attributeOf(given: Value, name: string, at: Location, budget: Budget): Value {
  const owner = current(given);
  if (owner.kind === "unknown") return unknown(owner.why, owner.isModule ? at : owner.at, [owner]);
  if (owner.kind === "thing") {
    return owner.fields.get(name) ?? unknown(`'${name}' of ${owner.type} is not evaluated`, at);
  }
  const [, body] = Object.entries(methodsOf(owner, budget)).find(([each]) => each === name) ?? [];
  return body ? builtin(name, at, body, owner) : unfit(owner, `'${name}' of`, at);
}
