// What a node needs of an interface to resolve a token's names. kernel/access/description.hpp
// has the layout.

import {
  type EnumType,
  type Field,
  hashName,
  type Interface,
  layoutOf,
  type ScalarName,
  type Type,
} from "@ambience/lidl-lang";

type Row = [name: number, detail: number, link: number];

const ROW_WORDS = 3;
const MAX_HOPS = 15;
const MAX_OFFSET = 2 ** 24 - 1;

const wireTypes = {
  opaque: 0,
  string: 1,
  vector: 2,
  struct: 3,
  u8: 4,
  u16: 5,
  u32: 6,
  u64: 7,
  i8: 8,
  i16: 9,
  i32: 10,
  i64: 11,
  bool: 12,
  f32: 14,
  f64: 15,
} satisfies Record<ScalarName, number> & Record<string, number>;

/** For `facts::value::type`. Only a scalar can be a fact. */
export function factType(type: Type): number | undefined {
  return type.kind === "scalar" ? wireTypes[type.name] : undefined;
}

/** The words of `circumstances::interface`. */
export function describeInterface(iface: Interface): number[] {
  const procedures = unambiguous(iface.procedures);
  const lists = new Lists(1 + ROW_WORDS * procedures.length);
  const rows = procedures.map(
    ({ name, fingerprint, parameters }): Row => [
      hashName(name),
      fingerprint,
      lists.ofParameters(parameters),
    ],
  );
  return [rows.length, ...rows.flat(), ...lists.words];
}

/** Two names with one hash are both left out, so that neither is taken for the other. */
function unambiguous<T extends { name: string }>(items: T[]): T[] {
  const uses = new Map<number, number>();
  for (const { name } of items) uses.set(hashName(name), (uses.get(hashName(name)) ?? 0) + 1);
  return items.filter(({ name }) => uses.get(hashName(name)) === 1);
}

const structOf = (fields: Field[]): Type => ({ kind: "struct", name: "message", fields });

/** The lists that rows link to. Equal ones are stored once. */
class Lists {
  readonly words: number[] = [];
  readonly #start: number;
  readonly #places = new Map<string, number>();

  constructor(start: number) {
    this.#start = start;
  }

  ofParameters(parameters: Field[]): number {
    return this.#add([layoutOf(structOf(parameters)).size, ...this.#fieldList(parameters)]) + 1;
  }

  #add(words: number[]): number {
    const key = words.join();
    const known = this.#places.get(key);
    if (known !== undefined) return known;
    const place = this.#start + this.words.length;
    this.#places.set(key, place);
    this.words.push(...words);
    return place;
  }

  #fieldList(fields: Field[]): number[] {
    const { offsets } = layoutOf(structOf(fields));
    const placed = fields.map((field, index) => ({ ...field, offset: offsets[index] ?? 0 }));
    const rows = unambiguous(placed).map((field) => this.#fieldRow(field, field.offset));
    return [rows.length, ...rows.flat()];
  }

  #fieldRow({ name, type: declared }: Field, offset: number): Row {
    let type = declared;
    let hops = type.kind !== "ptr" && layoutOf(type).reference ? 1 : 0;
    for (; type.kind === "ptr"; type = type.target) hops++;
    const opaque: Row = [hashName(name), wireTypes.opaque, 0];
    if (hops > MAX_HOPS || offset > MAX_OFFSET) return opaque;
    const row = (code: number, link = 0): Row => [
      hashName(name),
      offset * 256 + hops * 16 + code,
      link,
    ];
    if (type.kind === "scalar") return row(wireTypes[type.name]);
    if (type.kind === "enum") return row(wireTypes[type.base], this.#add(memberList(type)));
    if (type.kind === "string" || type.kind === "vector") return row(wireTypes[type.kind]);
    if (type.kind !== "struct") return opaque;
    return row(wireTypes.struct, this.#add(this.#fieldList(type.fields)));
  }
}

function memberList({ members }: EnumType): number[] {
  const low = (value: bigint) => Number(BigInt.asUintN(32, value));
  const rows = unambiguous(members).map(
    ({ name, value }): Row => [hashName(name), low(BigInt(value)), low(BigInt(value) >> 32n)],
  );
  return [rows.length, ...rows.flat()];
}
