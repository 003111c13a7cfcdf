// What Python's operators do to values. Where Python would raise an error, the result is unknown.

import type { Location } from "@ambience/lidl-lang";
import { limits } from "../limits.ts";
import { type Budget, limitNesting, OverLimit } from "../problems.ts";
import {
  bool,
  current,
  describe,
  int,
  keyOf,
  str,
  type Unknown,
  unknown,
  type Value,
} from "./values.ts";

/** Nothing if it is not known. */
export function truthOf(given: Value): boolean | undefined {
  const value = current(given);
  if (value.kind === "unknown") return undefined;
  if ("value" in value) return Boolean(value.value);
  if ("items" in value) return value.items.length > 0;
  return value.kind === "dict" ? value.entries.size > 0 : value.kind !== "none";
}

/** What a loop over it visits. */
export function itemsOf(given: Value): Value[] | undefined {
  const value = current(given);
  if (value.kind === "dict") return [...value.entries.values()].map(([key]) => key);
  return "items" in value ? value.items : undefined;
}

/** Why something cannot be done with a value: first of all, that it is unknown itself. */
export function unfit(given: Value, action: string, at: Location): Unknown {
  const value = current(given);
  if (value.kind === "unknown") return value;
  return unknown(`${action} ${describe(value)} is not evaluated`, at, [value]);
}

/** As Python's `str`. */
export function textOf(value: Value, at: Location): Value {
  if (value.kind === "str" || value.kind === "int") return str(`${value.value}`, at);
  return unfit(value, "making text of", at);
}

const numberIn = (value: Value) =>
  value.kind === "int" || value.kind === "float" || value.kind === "bool"
    ? Number(value.value)
    : undefined;

function areEqual(a: Value, b: Value, budget: Budget, depth = 0): boolean | undefined {
  budget.spend(1, a.at);
  limitNesting(depth, a.at);
  if (current(a).kind === "unknown" || current(b).kind === "unknown") return undefined;
  if (a === b) return true;
  if (keyOf(a) !== undefined && a.kind === b.kind) return keyOf(a) === keyOf(b);
  if (numberIn(a) !== undefined) return numberIn(a) === numberIn(b);
  if (a.kind !== b.kind) return false;
  if (!("items" in a && "items" in b)) return a.kind === "dict" ? undefined : false;
  if (a.items.length !== b.items.length) return false;
  const pairs = a.items.map((item, at) => areEqual(item, b.items[at] ?? item, budget, depth + 1));
  return pairs.includes(undefined) ? undefined : !pairs.includes(false);
}

function isIn(item: Value, whole: Value, budget: Budget): boolean | undefined {
  if (item.kind === "str" && whole.kind === "str") return whole.value.includes(item.value);
  const matches = itemsOf(whole)?.map((each) => areEqual(item, each, budget));
  return matches?.includes(true) || (!matches || matches.includes(undefined) ? undefined : false);
}

function compare(operator: string, a: Value, b: Value, budget: Budget): boolean | undefined {
  const negated = (truth: boolean | undefined) => (truth === undefined ? truth : !truth);
  if (operator === "==") return areEqual(a, b, budget);
  if (operator === "!=") return negated(areEqual(a, b, budget));
  if (operator === "in") return isIn(a, b, budget);
  if (operator === "not in") return negated(isIn(a, b, budget));
  if (b.kind === "none" && operator === "is") return a.kind === "none";
  if (b.kind === "none" && operator === "is not") return a.kind !== "none";
  if (a.kind !== "int" || b.kind !== "int") return undefined;
  const [x, y] = [a.value, b.value];
  return { "<": x < y, "<=": x <= y, ">": x > y, ">=": x >= y }[operator];
}

function calculate(operator: string, x: bigint, y: bigint): bigint | undefined {
  if (operator === "+") return x + y;
  if (operator === "-") return x - y;
  if (operator === "*") return x * y;
  if (operator === "|") return x | y;
  if (operator === "&") return x & y;
  if (operator === "<<" && y >= 0n && y <= limits.integerBits) return x << y;
  if (operator === ">>" && y >= 0n) return x >> y;
  if (y === 0n) return undefined;
  // Python rounds a quotient down, where JavaScript rounds it towards zero.
  const remainder = ((x % y) + y) % y;
  if (operator === "%") return remainder;
  return operator === "//" ? (x - remainder) / y : undefined;
}

export function operate(operator: string, left: Value, right: Value, at: Location, budget: Budget) {
  const [a, b] = [current(left), current(right)];
  const missing = [a, b].find((each) => each.kind === "unknown");
  if (missing) return unknown(missing.why, missing.at, [a, b]);
  const truth = compare(operator, a, b, budget);
  if (truth !== undefined) return bool(truth, at);
  const whole = a.kind === "int" && b.kind === "int" && calculate(operator, a.value, b.value);
  if (typeof whole === "bigint") {
    if (BigInt.asIntN(limits.integerBits, whole) === whole) return int(whole, at);
    throw new OverLimit(at, `this number has over ${limits.integerBits} bits`);
  }
  if (operator === "+" && a.kind === "str" && b.kind === "str") return str(a.value + b.value, at);
  if (operator === "+" && "items" in a && "items" in b && a.kind === b.kind) {
    return { kind: a.kind, items: [...a.items, ...b.items], at };
  }
  const why = `'${operator}' between ${describe(a)} and ${describe(b)} is not evaluated`;
  return unknown(why, at, [a, b]);
}

/** `whole[index]` */
export function itemAt(given: Value, index: Value, at: Location): Value {
  const whole = current(given);
  const key = keyOf(index);
  if (key === undefined) return unfit(index, "an index that is", at);
  if (whole.kind === "dict") {
    return whole.entries.get(key)?.[1] ?? unknown("the dict has no such key", at);
  }
  if (!("items" in whole) || index.kind !== "int") return unfit(whole, "this index into", at);
  return whole.items.at(Number(index.value)) ?? unknown("the list has no such item", at);
}

/** `whole[index] = value`. It answers whether that could be done. */
export function setItem(given: Value, index: Value, value: Value): boolean {
  const whole = current(given);
  const key = keyOf(index);
  if (whole.kind !== "dict" || key === undefined) return false;
  whole.entries.set(key, [index, value]);
  return true;
}
