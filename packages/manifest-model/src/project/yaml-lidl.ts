// Rewrites lidl's older YAML form, in which the original has its logger, as lidl.

import type { Diagnostic } from "@ambience/lidl-lang";
import { type Entry, findEntry, isNull, quote, Reader } from "../yaml/index.ts";

const keys = ["type", "members", "variants", "procedures", "parameters", "extends", "raw"] as const;
const kinds = [
  "structure",
  "union",
  "enumeration",
  "service",
  "generic<structure>",
  "generic<union>",
];
const indented = (lines: string[]) => lines.map((line) => `    ${line}\n`).join("");

class Rewriter {
  readonly reader: Reader;

  constructor(file: string, text: string) {
    this.reader = new Reader(file, text);
  }

  file(): string {
    const entries = this.reader.entries(this.reader.root);
    const meta = entries.find(({ key }) => key.text === "$lidlmeta");
    const { name, imports } = this.reader.fields(meta, ["name", "imports"], []);
    const paths = this.reader.items(imports).map((item) => this.#word(item, /^[^"\n]+$/));
    const blocks = [
      name ? `namespace ${this.#word(name)};\n` : "",
      paths.map((path) => `import "${path}";\n`).join(""),
      ...entries.filter((entry) => entry !== meta).map((entry) => this.#declaration(entry)),
    ];
    return blocks.filter((block) => block !== "").join("\n");
  }

  /** Nothing but a name may pass into the lidl text. */
  #word(entry: Entry | undefined, pattern = /^\w+(::\w+)*$/): string {
    const word = this.reader.scalar(entry, "a name");
    if (!word || pattern.test(word.text)) return word?.text ?? "";
    return this.reader.error(word, "bad-name", `${quote(word.text)} is not a lidl name`) ?? "";
  }

  #nameOf({ key }: Entry): string {
    return this.#word({ key, value: key }, /^\w+$/);
  }

  /** `T`, `{ name, parameters }` or either under `type`. */
  #type(entry: Entry): string {
    if (entry.value.kind !== "map") return this.#word(entry, /^\w+(::\w+)*(<[\w:<>, ]+>)?$/);
    const wrapped = findEntry(entry.value, "type");
    const nullable = findEntry(findEntry(entry.value, "attributes")?.value, "nullable");
    if (wrapped) {
      return this.reader.boolean(nullable)
        ? `optional<${this.#type(wrapped)}>`
        : this.#type(wrapped);
    }
    const { name, parameters } = this.reader.fields(entry, ["name", "parameters"], ["name"]);
    const given = this.reader.items(parameters).map((item) => this.#type(item));
    return this.#word(name) + (given.length > 0 ? `<${given.join(", ")}>` : "");
  }

  #fields(entry: Entry | undefined): string[] {
    return this.reader
      .entries(entry)
      .map((field) => `${this.#nameOf(field)}: ${this.#type(field)}`);
  }

  #procedure(entry: Entry): string {
    const { parameters, returns } = this.reader.fields(entry, ["parameters", "returns"], []);
    const [result, second] = this.reader.items(returns);
    if (second) {
      this.reader.error(second.value, "many-results", "a procedure has at most one result");
    }
    const head = `${this.#nameOf(entry)}(${this.#fields(parameters).join(", ")})`;
    return result ? `${head} -> ${this.#type(result)};` : `${head};`;
  }

  #declaration(entry: Entry): string {
    const { reader } = this;
    const fields = reader.fields(entry, keys, ["type"]);
    const kind = reader.choice(fields.type, "kind of type", kinds) ?? "";
    const hasBase = fields.extends && !isNull(fields.extends.value);
    const head =
      this.#nameOf(entry) + (fields.extends && hasBase ? ` : ${this.#type(fields.extends)}` : "");
    const block = (keyword: string, lines: string[]) =>
      `${keyword} ${head} {${lines.length > 0 ? "\n" : ""}${indented(lines)}}\n`;
    if (kind === "service") {
      const procedures = reader.entries(fields.procedures).map((each) => this.#procedure(each));
      return block("service", procedures);
    }
    if (kind === "enumeration") {
      const members = reader.items(fields.members).map((member) => `${this.#word(member)},`);
      return block("enum", members);
    }
    if (fields.raw && reader.boolean(fields.raw)) {
      reader.warning(
        fields.raw.key,
        "raw-union",
        "a union always has a tag here, so this one gains one",
      );
    }
    const parameters = reader.entries(fields.parameters).map((each) => this.#nameOf(each));
    const generic = parameters.length > 0 ? `<${parameters.join(", ")}>` : "";
    const members = this.#fields(fields.members ?? fields.variants).map((field) => `${field};`);
    return block((kind.includes("union") ? "union" : "struct") + generic, members);
  }
}

/** Positions in the lidl text are not those of the file. */
export function lidlFromYaml(
  file: string,
  yaml: string,
): { text: string; diagnostics: Diagnostic[] } {
  const rewriter = new Rewriter(file, yaml);
  return { text: rewriter.file(), diagnostics: rewriter.reader.diagnostics };
}
