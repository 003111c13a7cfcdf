import fc from "fast-check";
import type { Field, ScalarName, Type, Value } from "../../src/index.ts";
import { integerRanges, isIntegerName, scalarSizes } from "../../src/scalars.ts";

export const seed = 20_240_607;

/** A union with no variants has none. */
function hasValues(type: Type): boolean {
  return type.kind !== "union" || type.fields.length > 0;
}

function scalars(name: ScalarName): fc.Arbitrary<Value> {
  if (isIntegerName(name)) {
    return fc.bigInt(integerRanges[name]).map((value) => (/64/.test(name) ? value : Number(value)));
  }
  return { bool: fc.boolean(), f32: fc.float(), f64: fc.double() }[name];
}

function valuesOf(type: Type): fc.Arbitrary<Value> {
  switch (type.kind) {
    case "scalar":
      return scalars(type.name);
    case "enum":
      return fc.constantFrom(...type.members.map(({ name }) => name));
    case "string":
      return fc.string({ unit: "binary", maxLength: 6 });
    case "vector":
      return fc.array(valuesOf(type.element), { maxLength: 3 });
    case "array":
      return fc.array(valuesOf(type.element), { minLength: type.length, maxLength: type.length });
    case "ptr":
      return valuesOf(type.target);
    case "optional":
      return fc.option(valuesOf(type.value), { freq: 3 });
    case "void":
      return fc.constant(null);
    case "struct":
      return messagesOf(type.fields);
    case "union":
      return fc.oneof(
        ...type.fields.filter((field) => hasValues(field.type)).map((field) => messagesOf([field])),
      );
  }
}

export function messagesOf(fields: Field[]): fc.Arbitrary<Record<string, Value>> {
  const members = fields.map(({ name, type }) => valuesOf(type).map((value) => [name, value]));
  return fc.tuple(...members).map(Object.fromEntries);
}

/** Mostly small numbers, which make plausible tags, counts and pointers. */
const byte = fc.oneof(fc.nat(2), fc.nat(16), fc.nat(255));

/** Changes a few bytes, and sometimes the length at either end. */
export function mutationsOf(message: Uint8Array): fc.Arbitrary<Uint8Array> {
  const changes = fc.array(fc.tuple(fc.nat(message.length - 1), byte), { maxLength: 3 });
  const shift = fc.oneof(
    { weight: 5, arbitrary: fc.constant(0) },
    fc.constantFrom(-8, -4, -1, 1, 4, 8),
  );
  return fc.tuple(changes, shift, shift).map(([changed, front, back]) => {
    const bytes = [...message];
    for (const [at, value] of changed) bytes[at] = value;
    const zeros = (count: number) => Array<number>(Math.max(count, 0)).fill(0);
    const kept = bytes.slice(Math.max(-front, 0), back < 0 ? back : undefined);
    return Uint8Array.from([...zeros(front), ...kept, ...zeros(back)]);
  });
}

function typeTexts(declared: string[], depth: number): fc.Arbitrary<string> {
  const builtin = fc.constantFrom(...Object.keys(scalarSizes), "string");
  const leaf = declared.length > 0 ? fc.oneof(builtin, fc.constantFrom(...declared)) : builtin;
  if (depth === 0) return leaf;
  const wrapper = fc.constantFrom(
    "vector<T>",
    "array<T, 1>",
    "array<T, 3>",
    "ptr<T>",
    "optional<T>",
    "Pair<T, u16>",
    "Either<T>",
  );
  const wrapped = fc.tuple(wrapper, typeTexts(declared, depth - 1));
  return fc.oneof(
    { weight: 2, arbitrary: leaf },
    wrapped
      .map(([form, inner]) => form.replace("T", inner))
      .filter((text) => !/optional<(ptr<)?optional/.test(text)),
  );
}

/** Ordinary ones, and ones that mean something to C++, to JavaScript or to generated code. */
const names = fc.uniqueArray(
  fc.constantFrom(..."a b c class class_ errno get make storage std toString value T0".split(" ")),
  { minLength: 1, maxLength: 4 },
);

function memberTexts(declared: string[], separator: string): fc.Arbitrary<string> {
  return names
    .chain((chosen) =>
      fc.tuple(...chosen.map((name) => typeTexts(declared, 2).map((type) => `${name}: ${type}`))),
    )
    .map((members) => members.join(separator));
}

function enumBodies(base: string): fc.Arbitrary<string> {
  const values = fc.uniqueArray(fc.bigInt(integerRanges[base]), { minLength: 4, maxLength: 4 });
  return fc.oneof(
    names.map(String),
    fc
      .tuple(names, values)
      .map(([all, given]) => String(all.map((name, index) => `${name} = ${given[index]}`))),
  );
}

const generics = "struct<A, B> Pair { a: A; b: B } union<T> Either { one: T; two: array<T, 2> }";

/** A sound file that ends in a service of one procedure. */
export function schemaTexts(namespace: string): fc.Arbitrary<string> {
  const declared = ["T0", "T1", "T2", "T3"];
  const declarations = declared.map((name, index) => {
    const members = memberTexts(declared.slice(0, index), "; ");
    const base = fc.constantFrom(...Object.keys(integerRanges));
    return fc.oneof(
      members.map((body) => `struct ${name} { ${body} }`),
      members.map((body) => `union ${name} { ${body} }`),
      base.chain((type) => enumBodies(type).map((body) => `enum ${name} : ${type} { ${body} }`)),
    );
  });
  const service = memberTexts(declared, ", ").map(
    (parameters) => `service S { p(last: T3, ${parameters}) -> bool; }`,
  );
  return fc
    .tuple(...declarations, service)
    .map((lines) => [`namespace ${namespace};`, generics, ...lines].join("\n"));
}
