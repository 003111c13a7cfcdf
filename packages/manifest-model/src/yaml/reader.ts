import { isValidName, nameRule } from "../names.ts";
import { parseNumber, type Quantity } from "../quantities.ts";
import { parseYaml, YamlError } from "./parse.ts";
import { quote, Report, suggest } from "./report.ts";
import { keyHint, slipHint } from "./slips.ts";
import { type Entry, findEntry, isNull, type Scalar, type YamlNode } from "./tree.ts";

export type Fields<Key extends string> = Partial<Record<Key, Entry>>;

const booleans = new Map([
  ["true", true],
  ["false", false],
]);

export function parseBoolean(text: string): boolean | undefined {
  return booleans.get(text.toLowerCase());
}

/** As in Compose files, a top-level key of this form is only a place to define anchors. */
const holdsAnchors = (key: Scalar) => key.text.startsWith("x-");

function describe(node: YamlNode): string {
  if (node.kind !== "scalar") return `a ${node.kind}`;
  return node.text === "" && node.style === "plain" ? "nothing" : quote(node.text);
}

/**
 * Reads the parts of one YAML file. Each method takes an entry, so that it can name the key. A
 * missing entry gives nothing; a faulty one also gives nothing, and is reported.
 */
export class Reader extends Report {
  /** The whole file as an entry. Absent if it is not YAML, or is in a format that we do not know. */
  readonly root?: Entry;

  constructor(file: string, text: string) {
    super(file, text);
    try {
      const value = parseYaml(text);
      const key: Scalar = { kind: "scalar", style: "plain", text: file, start: 0, end: 0 };
      this.#checkFormat(findEntry(value, "format"));
      if (!this.failed) this.root = { key, value };
    } catch (error) {
      if (!(error instanceof YamlError)) throw error;
      this.error(error.span, error.code, error.message, error.hint);
    }
  }

  mismatch({ key, value }: Entry, expected: string, hint?: string): undefined {
    const message = `expected ${expected} for ${quote(key.text)}, but found ${describe(value)}`;
    const slip =
      value.kind === "scalar" && value.style !== "block" ? slipHint(value.text) : undefined;
    this.error(value.start === value.end ? key : value, "bad-value", message, hint ?? slip);
  }

  /** A map whose keys the user chooses. Left blank, it is empty. */
  entries(entry: Entry | undefined): Entry[] {
    if (!entry || isNull(entry.value)) return [];
    if (entry.value.kind === "map") return entry.value.entries;
    return this.mismatch(entry, "a map", "write 'key: value' pairs, with no dashes") ?? [];
  }

  /** A map whose keys are the names of new things. */
  named(entry: Entry | undefined): Entry[] {
    const entries = this.entries(entry);
    for (const { key } of entries.filter(({ key }) => !isValidName(key.text))) {
      const hint = keyHint(key.text) ?? nameRule;
      this.error(key, "bad-name", `${quote(key.text)} is not a valid name`, hint);
    }
    return entries;
  }

  /** A map with fixed keys. `what` is the word for one of them. */
  fields<Key extends string>(
    entry: Entry | undefined,
    known: readonly Key[],
    required: readonly NoInfer<Key>[] = [],
    what = "key",
  ): Fields<Key> {
    const fields: Fields<Key> = Object.create(null);
    if (!entry) return fields;
    // A misspelt key is also a missing one, and one error says it.
    let faulty = entry.value.kind !== "map" && !isNull(entry.value);
    for (const field of this.entries(entry)) {
      const key = known.find((each) => each === field.key.text);
      if (key !== undefined) fields[key] = field;
      else if (entry !== this.root || !holdsAnchors(field.key)) {
        this.#unknownKey(field, known, what, entry);
        faulty = true;
      }
    }
    for (const key of faulty ? [] : required.filter((each) => !fields[each])) {
      const message = `${quote(entry.key.text)} is missing the ${what} '${key}'`;
      const hint = key === "format" ? "start the file with 'format: 1'" : `add '${key}: ...'`;
      this.error(entry.key, "missing-key", message, hint);
    }
    return fields;
  }

  /** A list's items, each under the list's key. Left blank, it is empty. */
  items(entry: Entry | undefined): Entry[] {
    if (!entry || isNull(entry.value)) return [];
    if (entry.value.kind !== "list") return this.mismatch(entry, "a list", "write [a, b]") ?? [];
    return entry.value.items.map((value) => ({ key: entry.key, value }));
  }

  scalar(entry: Entry | undefined, expected = "a name"): Scalar | undefined {
    if (!entry) return undefined;
    const { value } = entry;
    return value.kind === "scalar" && value.text !== "" ? value : this.mismatch(entry, expected);
  }

  choice<T extends string>(entry: Entry | undefined, what: string, options: readonly T[]) {
    const name = this.scalar(entry);
    if (!name) return undefined;
    return options.find((option) => option === name.text) ?? this.unknown(name, what, options);
  }

  /** One option, or a list of at least one. */
  choices<T extends string>(entry: Entry | undefined, what: string, options: readonly T[]) {
    if (!entry) return undefined;
    const items = entry.value.kind === "list" ? this.items(entry) : [entry];
    if (items.length === 0) {
      const message = `the list for ${quote(entry.key.text)} is empty`;
      return this.error(entry.value, "bad-value", message, "fill it, or remove the key");
    }
    return items.flatMap((item) => this.choice(item, what, options) ?? []);
  }

  parsed<T>(entry: Entry | undefined, expected: string, parse: (text: string) => T | undefined) {
    const scalar = this.scalar(entry, expected);
    return entry && scalar && (parse(scalar.text.trim()) ?? this.mismatch(entry, expected));
  }

  quantity(entry: Entry | undefined, { expected, parse }: Quantity): number | undefined {
    return this.parsed(entry, expected, parse);
  }

  boolean(entry: Entry | undefined): boolean | undefined {
    return this.parsed(entry, "true or false", parseBoolean);
  }

  #unknownKey({ key, value }: Entry, known: readonly string[], what: string, owner: Entry): void {
    if (this.full) return;
    const hint =
      owner === this.root && value.anchored
        ? "a key that only holds anchors starts with 'x-'"
        : (keyHint(key.text) ?? suggest(key.text, known) ?? "remove it");
    const place = owner.key.text === this.file ? "" : ` in ${quote(owner.key.text)}`;
    const code = `unknown-${what.replaceAll(" ", "-")}`;
    this.error(key, code, `unknown ${what} ${quote(key.text)}${place}`, hint);
  }

  #checkFormat(entry: Entry | undefined): void {
    const format = this.parsed(entry, "the number 1", parseNumber);
    if (!entry || format === undefined || format === 1) return;
    if (format < 1) this.mismatch(entry, "the number 1");
    else {
      const message = `format ${format} is newer than this version of Ambience, which reads format 1`;
      this.error(entry.value, "newer-format", message, "update Ambience Studio");
    }
  }
}
