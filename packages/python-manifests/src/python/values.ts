import type { Location } from "@ambience/lidl-lang";
import type { Syntax } from "./syntax.ts";

interface Made {
  /** Where it was made. */
  at: Location;
  /** Set once Python that is not evaluated could have changed it. */
  spoiled?: Unknown;
}

/** What Python beyond the subset gives. It is an error only where it is needed. */
export interface Unknown extends Made {
  kind: "unknown";
  why: string;
  /** The name, if it is only that no file defines it. */
  missing?: string;
  /** Then it is each use that a message shows, and not the import. */
  isModule?: boolean;
  /** The definition of a function or a class. */
  code?: Syntax;
  /** What it was made from, and so may reach. */
  sources?: Value[];
}

export interface Text extends Made {
  kind: "str";
  value: string;
}

export interface Sequence extends Made {
  kind: "list" | "tuple";
  items: Value[];
}

export interface Dict extends Made {
  kind: "dict";
  /** By `keyOf` their keys. */
  entries: Map<string, [key: Value, value: Value]>;
}

/** One of the DSL's, or a module. */
export interface Thing extends Made {
  kind: "thing";
  type: string;
  fields: Map<string, Value>;
}

export interface Call {
  at: Location;
  positional: Value[];
  named: Map<string, Value>;
}

export interface Builtin extends Made {
  kind: "function";
  /** Whether a call adds to the deployment. */
  declares?: boolean;
  /** The list or dict that a method belongs to. */
  owner?: Value;
  call(call: Call): Value;
}

export type Value =
  | (Made & { kind: "none" })
  | (Made & { kind: "bool"; value: boolean })
  | (Made & { kind: "int"; value: bigint })
  | (Made & { kind: "float"; value: number })
  | Text
  | Sequence
  | Dict
  | Thing
  | Builtin
  | Unknown;

export const none = (at: Location): Value => ({ kind: "none", at });
export const bool = (value: boolean, at: Location): Value => ({ kind: "bool", value, at });
export const int = (value: bigint, at: Location): Value => ({ kind: "int", value, at });
export const str = (value: string, at: Location): Text => ({ kind: "str", value, at });
export const list = (items: Value[], at: Location): Sequence => ({ kind: "list", items, at });
export const tuple = (items: Value[], at: Location): Sequence => ({ kind: "tuple", items, at });
export const dict = (at: Location): Dict => ({ kind: "dict", entries: new Map(), at });

export function thing(type: string, fields: Iterable<[string, Value]>, at: Location): Thing {
  return { kind: "thing", type, fields: new Map(fields), at };
}

export function unknown(why: string, at: Location, sources?: Value[]): Unknown {
  return { kind: "unknown", why, at, sources };
}

/** The value, as far as it can still be trusted. */
export const current = (value: Value): Value => value.spoiled ?? value;

/** Only text, whole numbers and `None` can be keys. */
export function keyOf(value: Value): string | undefined {
  if (value.kind === "none") return "none";
  return value.kind === "str" || value.kind === "int" ? `${value.kind} ${value.value}` : undefined;
}

export function describe(value: Value): string {
  if (value.kind === "thing") return `${/^[aeiou]/i.test(value.type) ? "an" : "a"} ${value.type}`;
  const nouns = { none: "None", int: "an int", str: "a string", unknown: "an unknown value" };
  return value.kind in nouns ? nouns[value.kind as keyof typeof nouns] : `a ${value.kind}`;
}
