// Finds lidl's names in the parts of one YAML file, by the types that those parts must have.

import type { Field, Interface, Location, Procedure, Type } from "@ambience/lidl-lang";
import type { Definition, Occurrence, Symbols } from "@ambience/lidl-lang/editor";
import {
  type Entry,
  findEntry,
  isNull,
  Reader,
  type YamlNode,
} from "@ambience/manifest-model/yaml";

/** An interface, and the symbols that it is among: the project's or the library's. */
export interface Served {
  service: Interface;
  symbols: Symbols;
}

export const child = (node: YamlNode | undefined, key: string) => findEntry(node, key)?.value;
export const entriesOf = (node?: YamlNode): Entry[] => (node?.kind === "map" ? node.entries : []);
export const itemsOf = (node?: YamlNode): YamlNode[] => (node?.kind === "list" ? node.items : []);
export const textOf = (node?: YamlNode): string => (node?.kind === "scalar" ? node.text : "");

export class Finder {
  readonly found: Occurrence[] = [];
  /** Where strings are. An alias may make one of a name, which a rename must not change. */
  readonly strings: Location[] = [];
  /** Absent if the file is not YAML. */
  readonly root?: YamlNode;
  readonly reader: Reader;
  readonly #text: string;

  constructor(file: string, text: string) {
    this.reader = new Reader(file, text);
    this.root = this.reader.root?.value;
    this.#text = text;
  }

  /** `offset` is that of the name in the scalar's value. */
  note(node: YamlNode, definition: Definition | undefined, offset = 0, use?: Occurrence["use"]) {
    if (!definition) return;
    // Quotes, escapes and folding move a word, but it stays the same one of its kind.
    const { start, end } = node.aliasOf ?? node;
    const placesIn = (text: string) =>
      Array.from(text.matchAll(new RegExp(`\\b${definition.name}\\b`, "g")), ({ index }) => index);
    const [read, written] = [placesIn(textOf(node)), placesIn(this.#text.slice(start, end))];
    const place = written[read.indexOf(offset)];
    if (place === undefined || read.length !== written.length) return;
    const span = { start: start + place, end: start + place + definition.name.length };
    this.found.push({ at: this.reader.locate(span), definition, use });
  }

  typeName(node: YamlNode | undefined, symbols: Symbols, namespace: string[]): void {
    if (!node) return;
    const line = textOf(node).replace(/\s/g, " ");
    for (const { at, definition, use } of symbols.occurrencesIn(line, namespace)) {
      this.note(node, definition, at.start.column - 1, use);
    }
  }

  /** The scalar ends with the name, as `probe.sample` does. */
  procedure(node: YamlNode | undefined, served: Served | undefined) {
    if (!node || !served) return undefined;
    const offset = textOf(node).lastIndexOf(".") + 1;
    const name = textOf(node).slice(offset).trimEnd();
    this.note(node, served.symbols.procedureOf(served.service.name, name), offset);
    return served.service.procedures.find((each) => each.name === name);
  }

  arguments(node: YamlNode | undefined, procedure: Procedure, served: Served): void {
    const definitionOf = (name: string) => parameterOf(served, procedure, name);
    this.fields(node, procedure.parameters, served.symbols, definitionOf);
  }

  fields(
    node: YamlNode | undefined,
    fields: Field[],
    symbols: Symbols,
    definitionOf?: (name: string) => Definition | undefined,
  ): void {
    for (const { key, value } of entriesOf(node)) {
      this.note(key, definitionOf?.(key.text));
      this.value(value, fields.find(({ name }) => name === key.text)?.type, symbols);
    }
  }

  value(node: YamlNode | undefined, type: Type | undefined, symbols: Symbols): void {
    if (!node || !type) return;
    switch (type.kind) {
      case "string":
        this.strings.push(this.reader.locate(node.aliasOf ?? node));
        break;
      case "enum":
        this.note(node, symbols.memberOf(type, textOf(node)));
        break;
      case "ptr":
        this.value(node, type.target, symbols);
        break;
      case "optional":
        if (!isNull(node)) this.value(node, type.value, symbols);
        break;
      case "array":
      case "vector":
        for (const item of itemsOf(node)) this.value(item, type.element, symbols);
        break;
      case "struct":
      case "union":
        this.fields(node, type.fields, symbols, (name) => symbols.memberOf(type, name));
    }
  }
}

export function parameterOf({ service, symbols }: Served, procedure: Procedure, name: string) {
  return symbols.parameterOf(symbols.procedureOf(service.name, procedure.name), name);
}
