// YAML to lidl values. The type decides how a scalar is read, so `007` stays text in a string.

import { recordOf } from "@ambience/basics";
import {
  type Field,
  isOptional,
  normalizeValue,
  type ScalarName,
  type Type,
  typeName,
  type Value,
  ValueError,
} from "@ambience/lidl-lang";
import { hasThousandsPoint, parseNumber } from "../quantities.ts";
import { parseBoolean, type Reader } from "./reader.ts";
import { quote } from "./report.ts";
import { splitNumber, strayCharacters } from "./slips.ts";
import { type Entry, isNull, type List, type YamlNode } from "./tree.ts";

const specialFloats = new Map([
  [".inf", Infinity],
  ["+.inf", Infinity],
  ["-.inf", -Infinity],
  [".nan", NaN],
]);

/** A bigint only where a double would lose digits. */
function parseExact(text: string): number | bigint | undefined {
  const value = specialFloats.get(text.toLowerCase()) ?? parseNumber(text);
  const isInteger = /^([-+]?\d{1,400}|0[xo]\w{1,400})$/.test(text);
  return value !== undefined && isInteger && !Number.isSafeInteger(value) ? BigInt(text) : value;
}

/** What YAML makes of a value when no type is known. */
export function untypedValue(node: YamlNode): Value {
  if (node.kind === "list") return node.items.map(untypedValue);
  if (node.kind === "map") {
    return recordOf(node.entries.map(({ key, value }) => [key.text, untypedValue(value)]));
  }
  if (node.style !== "plain") return node.text;
  return parseBoolean(node.text) ?? parseExact(node.text) ?? node.text;
}

/** The normalised value, or nothing once its faults are reported. */
export function readValue(reader: Reader, entry: Entry, type: Type): Value | undefined {
  switch (type.kind) {
    case "scalar":
      return readScalar(reader, entry, type.name);
    case "string":
      return readString(reader, entry);
    case "enum":
      return reader.choice(
        entry,
        "enum member",
        type.members.map(({ name }) => name),
      );
    case "ptr":
      return readValue(reader, entry, type.target);
    case "optional":
      return isNull(entry.value) ? null : readValue(reader, entry, type.value);
    case "void":
      if (isNull(entry.value)) return null;
      return reader.mismatch(entry, "null", "the procedure has no result");
    case "array":
    case "vector": {
      if (entry.value.kind !== "list") return reader.mismatch(entry, `a list (${typeName(type)})`);
      const count = entry.value.items.length;
      if (type.kind === "array" && count !== type.length) {
        const message = `expected ${type.length} items for ${quote(entry.key.text)}, but found ${count}`;
        return reader.error(entry.value, "bad-value", message);
      }
      warnOfSplitNumber(reader, entry.value);
      const items = reader.items(entry).map((item) => readValue(reader, item, type.element));
      return items.every((item) => item !== undefined) ? items : undefined;
    }
    case "struct":
      if (entry.value.kind !== "map") return reader.mismatch(entry, `a map (${type.name})`);
      return readFields(reader, entry, type.fields, "field");
    case "union": {
      const names = type.fields.map(({ name }) => name);
      const [variant, ...others] = entry.value.kind === "map" ? entry.value.entries : [];
      if (!variant || others.length > 0) {
        const hint = `write { variant: value }, with one of: ${names.join(", ")}`;
        return reader.mismatch(entry, `one variant of ${type.name}`, hint);
      }
      const chosen = type.fields.filter(({ name }) => name === variant.key.text);
      if (chosen.length === 0) return reader.unknown(variant.key, "variant", names);
      return readFields(reader, entry, chosen, "variant");
    }
  }
}

/** A value for each of `fields`: from the entry's map, or else from `defaults`. Optionals may have none. */
export function readFields(
  reader: Reader,
  entry: Entry,
  fields: readonly Field[],
  what: string,
  defaults: ReadonlyMap<string, Value> = new Map(),
): Record<string, Value> | undefined {
  const names = fields.map(({ name }) => name);
  const fallbacks = new Map([
    ...fields.flatMap(({ name, type }) => (isOptional(type) ? [[name, null] as const] : [])),
    ...defaults,
  ]);
  const required = names.filter((name) => !fallbacks.has(name));
  const written = reader.fields(entry, names, required, what);
  const values = fields.flatMap(({ name, type }) => {
    const field = written[name];
    const value = field ? readValue(reader, field, type) : fallbacks.get(name);
    return value === undefined ? [] : [[name, value] as const];
  });
  return values.length === fields.length ? Object.fromEntries(values) : undefined;
}

function readString(reader: Reader, entry: Entry): string | undefined {
  const { value } = entry;
  if (value.kind !== "scalar" || isNull(value)) {
    return reader.mismatch(entry, "a string", "put it in quotes");
  }
  const stray = value.style === "plain" && strayCharacters(value.text);
  if (stray) {
    const message = `the text ${quote(value.text)} includes ${stray}`;
    const hint = "retype it or, if that is meant, put all of it in straight quotes";
    reader.warning(value, "stray-characters", message, hint);
  }
  return value.text;
}

function warnOfSplitNumber(reader: Reader, list: List): void {
  const [left, right] = splitNumber(list) ?? [];
  if (!left || !right) return;
  const message = `'${left.text},${right.text}' is read as two numbers`;
  const hint =
    "write decimals with a point and no thousands separator, or put a space after the comma";
  reader.warning({ start: left.start, end: right.end }, "split-number", message, hint);
}

function readScalar(reader: Reader, entry: Entry, name: ScalarName): Value | undefined {
  if (name === "bool") return reader.boolean(entry);
  const value = reader.parsed(entry, `a number (${name})`, (text) =>
    name.startsWith("f") || !hasThousandsPoint(text) ? parseExact(text) : undefined,
  );
  if (value === undefined) return undefined;
  try {
    return normalizeValue({ kind: "scalar", name }, name.startsWith("f") ? Number(value) : value);
  } catch (error) {
    if (!(error instanceof ValueError)) throw error;
    const message = `bad ${name} for ${quote(entry.key.text)}: ${error.message}`;
    return reader.error(entry.value, "bad-value", message);
  }
}
