import * as yaml from "yaml";
import { conflict, findConflictMarker } from "../conflicts.ts";
import { quote } from "./report.ts";
import { blankAt, type Entry, type Scalar, type Span, type YamlNode } from "./tree.ts";

const limits = { characters: 2_000_000, depth: 64, values: 1_000_000 };

export class YamlError extends Error {
  readonly span: Span;
  readonly code: string;
  readonly hint?: string;

  constructor(span: Span, code: string, message: string, hint?: string) {
    super(message);
    this.span = span;
    this.code = code;
    this.hint = hint;
  }
}

/** Throws a `YamlError` at the first fault, since those after it are mostly its echoes. */
export function parseYaml(text: string): YamlNode {
  refuseNonYaml(text);
  // The library does not end a line at a lone CR. Swapping it keeps every offset.
  const document = yaml.parseDocument(text.replace(/\r(?!\n)/g, "\n"), {
    schema: "failsafe",
    // Its own search for duplicates takes quadratic time.
    uniqueKeys: false,
    prettyErrors: false,
  });
  const [error] = document.errors;
  if (error) throw pastingSlip(text, error.pos) ?? syntaxError(error);
  return new TreeBuilder().build(document.contents, 0, 0);
}

function refuseNonYaml(text: string): void {
  const top = { start: 0, end: 0 };
  if (text.length > limits.characters) {
    throw new YamlError(top, "too-large", `the file has over ${limits.characters} characters`);
  }
  if (text.includes("\0")) {
    throw new YamlError(top, "encoding", "the file is UTF-16 or not text", "save it as UTF-8");
  }
  const divider = /^={7}$/m.exec(text);
  const marker = findConflictMarker(text) ?? (divider && spanOf(divider));
  if (marker) throw new YamlError(marker, conflict.code, conflict.message, conflict.hint);
}

/** Causes of a syntax error that come with text from a web page, and are hard to see. */
function pastingSlip(text: string, [start, end]: [number, number]): YamlError | undefined {
  const fence = /(?<=^\uFEFF?)```.*/m.exec(text);
  if (fence) {
    const hint = "delete the lines that start with ```";
    return new YamlError(spanOf(fence), "yaml-syntax", "a Markdown code fence is not YAML", hint);
  }
  const oddSpace = /(?! )\p{Zs}(?<=(^ *-?|:).)/gmu;
  oddSpace.lastIndex = text.lastIndexOf("\n", start) + 1;
  // One that indents a key shows only at a later line, which then seems out of line.
  const space =
    /(?! )\p{Zs}(?<=^ *.)(?=\p{Zs}*[\w-]+:)/mu.exec(text.slice(0, start)) ?? oddSpace.exec(text);
  if (!space || text.slice(end, space.index).includes("\n")) return undefined;
  const message = "YAML does not take a no-break or wide space for a space";
  return new YamlError(spanOf(space), "yaml-syntax", message, "retype it as a plain space");
}

function spanOf(match: RegExpExecArray): Span {
  return { start: match.index, end: match.index + match[0].length };
}

const alignHint = "check the indentation, and put a value in quotes if it contains ': '";
const syntaxHints: Partial<Record<yaml.ErrorCode, string>> = {
  TAB_AS_INDENT: "indent with spaces",
  BAD_INDENT: "line up the entries of a block, and close every { and [",
  BLOCK_AS_IMPLICIT_KEY: alignHint,
  MULTILINE_IMPLICIT_KEY: "look for a missing ': ' after a key",
  MISSING_CHAR: "look for a missing ': ', comma, quote or bracket",
};

function syntaxError({ code, message, pos: [start, end] }: yaml.YAMLError): YamlError {
  if (code === "RESOURCE_EXHAUSTION") return tooDeep({ start, end });
  if (code === "MULTIPLE_DOCS") {
    const hint = "remove the '---' line";
    return new YamlError({ start, end }, "yaml-syntax", "a file holds one YAML document", hint);
  }
  return new YamlError({ start, end }, "yaml-syntax", `bad YAML: ${message}`, syntaxHints[code]);
}

function tooDeep(span: Span): YamlError {
  return new YamlError(span, "too-deep", `values are nested over ${limits.depth} deep`);
}

const scalarStyles = {
  PLAIN: "plain",
  QUOTE_SINGLE: "single",
  QUOTE_DOUBLE: "double",
  BLOCK_FOLDED: "block",
  BLOCK_LITERAL: "block",
} as const;

/** Resolves aliases and merges, and counts what they would expand to without expanding them. */
class TreeBuilder {
  #anchors = new Map<string, { node: YamlNode; values: number; height: number }>();
  #values = 0;
  /** The greatest depth so far inside the value that is being built. */
  #deepest = 0;

  /** `at` is where a value that was left out would stand. */
  build(source: yaml.ParsedNode | null, at: number, depth: number): YamlNode {
    if (!source) return blankAt({ start: at, end: at });
    const span = { start: source.range[0], end: source.range[1] };
    if (yaml.isAlias(source)) return this.#alias(source.source, span, depth);
    if (source.tag && !/^tag:yaml\.org,2002:(str|int|float|bool|null|map|seq)$/.test(source.tag)) {
      const hint = "put text that starts with '!' in quotes";
      throw new YamlError(span, "yaml-tag", `the tag ${source.tag} means nothing here`, hint);
    }
    const [valuesBefore, deepestBefore] = [this.#values++, this.#deepest];
    this.#deepest = 0;
    this.#reach(depth, span);
    const node = this.#content(source, span, depth + 1);
    if (source.anchor) {
      node.anchored = true;
      const values = this.#values - valuesBefore;
      this.#anchors.set(source.anchor, { node, values, height: this.#deepest - depth });
    }
    this.#reach(deepestBefore, span);
    return node;
  }

  #reach(depth: number, span: Span): void {
    if (depth > limits.depth) throw tooDeep(span);
    this.#deepest = Math.max(this.#deepest, depth);
  }

  #content(source: Exclude<yaml.ParsedNode, yaml.Alias>, span: Span, depth: number): YamlNode {
    if (yaml.isScalar(source)) {
      const style = scalarStyles[source.type ?? "PLAIN"];
      return { kind: "scalar", text: source.source, style, ...span };
    }
    const flow = source.flow === true;
    // The library lets a block run on over the line break and the comments after its last value.
    const upTo = (last?: Span) => (flow || !last ? span : { start: span.start, end: last.end });
    if (yaml.isMap(source)) {
      const own = source.items.map((pair) => this.#entry(pair, span.start, depth));
      return { kind: "map", flow, own, entries: merge(own), ...upTo(own.at(-1)?.value) };
    }
    const items = source.items.map((item) => this.build(item, span.start, depth));
    return { kind: "list", flow, items, ...upTo(items.at(-1)) };
  }

  #alias(name: string, span: Span, depth: number): YamlNode {
    const anchor = this.#anchors.get(name);
    if (!anchor) {
      const hint = `define &${name} above it, or put text that starts with '*' in quotes`;
      throw new YamlError(span, "unknown-anchor", `*${name} refers to no finished anchor`, hint);
    }
    this.#reach(depth + anchor.height, span);
    this.#values += anchor.values;
    if (this.#values > limits.values) {
      throw new YamlError(span, "too-large", `aliases expand to over ${limits.values} values`);
    }
    return { ...anchor.node, ...span, aliasOf: anchor.node };
  }

  #entry(pair: yaml.YAMLMap.Parsed["items"][number], at: number, depth: number): Entry {
    const key = this.build(pair.key, at, depth);
    if (key.kind !== "scalar") throw new YamlError(key, "yaml-syntax", "a key must be plain text");
    return { key, value: this.build(pair.value, key.end, depth) };
  }
}

/** A map's own entries, then those of its `<<` that it does not override. */
function merge(own: Entry[]): Entry[] {
  const entries = new Map<string, Entry>();
  for (const entry of own) {
    if (entries.has(entry.key.text)) throw duplicateKey(entry.key);
    entries.set(entry.key.text, entry);
  }
  const bases = entries.get("<<");
  if (!bases) return own;
  entries.delete("<<");
  for (const entry of mergedEntries(bases.value)) {
    if (!entries.has(entry.key.text)) entries.set(entry.key.text, entry);
  }
  return [...entries.values()];
}

function mergedEntries(value: YamlNode): Entry[] {
  return (value.kind === "list" ? value.items : [value]).flatMap((part) => {
    if (part.kind === "map") return part.entries;
    throw new YamlError(part, "yaml-syntax", "'<<' merges a map, such as *defaults");
  });
}

function duplicateKey(key: Scalar): YamlError {
  const hint = "rename or remove one of them";
  return new YamlError(key, "duplicate-key", `duplicate key ${quote(key.text)}`, hint);
}
