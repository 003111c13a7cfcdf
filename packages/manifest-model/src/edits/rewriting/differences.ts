// The splices that bring a YAML text a step closer to a draft. A step does one kind of thing to
// each map or list, and the next step sees the result.

import {
  type Draft,
  type DraftMap,
  draftOf,
  sameDraft,
  spell,
  spellEntry,
} from "../../yaml/draft.ts";
import { type Entry, findEntry, type List, type Mapping, type YamlNode } from "../../yaml/tree.ts";
import { addMembers, memberSpans, removeMembers } from "./members.ts";
import { deletion, insertion, type Source, type Splice } from "./source.ts";

type Path = readonly string[];

/** Whether a new map at `path` is written as a block, where no neighbour sets an example. */
export type PrefersBlock = (path: Path) => boolean;

export class Differences {
  /**
   * Changes to what an alias or a merge stands for. They wait until nothing else is left, since a
   * change at the anchor may make them needless.
   */
  readonly overrides: Splice[] = [];
  readonly splices: Splice[];
  #source: Source;
  #prefersBlock: PrefersBlock;
  #indent: number;

  constructor(source: Source, root: YamlNode, wanted: Draft, prefersBlock: PrefersBlock) {
    this.#source = source;
    this.#prefersBlock = prefersBlock;
    const sections = root.kind === "map" ? root.own : [];
    const nested = sections.find(({ value }) => value.kind === "map" && !value.flow)?.value;
    this.#indent = nested ? source.column(nested.start) - source.column(root.start) : 2;
    this.splices = this.#value(root, wanted, []);
  }

  #value(node: YamlNode, wanted: Draft, path: Path): Splice[] {
    if (sameDraft(draftOf(node), wanted)) return [];
    if (node.aliasOf) {
      this.overrides.push({ start: node.start, end: node.end, text: spell(wanted) });
      return [];
    }
    if (isFilled(node) && this.#canEditMembers(node)) {
      if (node.kind === "map" && wanted instanceof Map) return this.#map(node, wanted, path);
      if (node.kind === "list" && Array.isArray(wanted)) return this.#list(node, wanted, path);
      if (!node.flow) return removeMembers(this.#source, node, () => true);
    }
    const end = this.#source.trimmed(node.end);
    if (node.start === node.end) return [insertion(end, ` ${spell(wanted)}`)];
    const style = node.kind === "scalar" ? node.style : undefined;
    return [{ start: node.start, end, text: spell(wanted, style) }];
  }

  /** Not in `- a: 1` or `[a: 1]`, which lack lines or braces of their own. */
  #canEditMembers(node: Mapping | List): boolean {
    if (!node.flow) return this.#source.startsLine(node.start);
    return "[{".includes(this.#source.text.charAt(node.start));
  }

  #map(node: Mapping, wanted: DraftMap, path: Path): Splice[] {
    const present = new Set(node.entries.map(({ key }) => key.text));
    const added = [...wanted.keys()].filter((key) => !present.has(key));
    const unwanted = node.own.filter(({ key }) => key.text !== "<<" && !wanted.has(key.text));
    const [renamed, newName] = [unwanted[0]?.key, added[0]];
    if (renamed && newName !== undefined && unwanted.length === 1 && added.length === 1) {
      return [{ start: renamed.start, end: renamed.end, text: spell(newName, renamed.style) }];
    }
    const splices = node.own.flatMap((entry) => {
      const value = wanted.get(entry.key.text);
      return value === undefined ? [] : this.#entry(node, entry, value, [...path, entry.key.text]);
    });
    if (unwanted.length > 0) {
      const removed = new Set<Entry | undefined>(unwanted);
      return [...splices, ...removeMembers(this.#source, node, (i) => removed.has(node.own[i]))];
    }
    if (splices.length > 0) return splices;
    if (added.length > 0) return this.#addEntries(node, added, wanted, path);
    this.overrides.push(...this.#overrideMerged(node, wanted, path));
    return [];
  }

  #overrideMerged(node: Mapping, wanted: DraftMap, path: Path): Splice[] {
    const own = new Set(node.own);
    const merged = node.entries.filter((entry) => !own.has(entry));
    const stale = merged
      .filter(({ key, value }) => !sameDraft(draftOf(value), wanted.get(key.text)))
      .map(({ key }) => key.text);
    const merge = node.own.find(({ key }) => key.text === "<<");
    if (!merge || stale.length === 0) return [];
    if (stale.every((key) => wanted.has(key))) return this.#addEntries(node, stale, wanted, path);
    // A merged key cannot be taken away, so the merge is written out without it.
    const rest = [...wanted].filter(([name]) => merged.some(({ key }) => key.text === name));
    return [{ start: merge.value.start, end: merge.value.end, text: spell(new Map(rest)) }];
  }

  #entry(parent: Mapping, entry: Entry, wanted: Draft, path: Path): Splice[] {
    const { key, value } = entry;
    const source = this.#source;
    if (sameDraft(draftOf(value), wanted)) return [];
    if (source.after(key.end, /\s*:/y) === undefined) return [insertion(key.end, ": ~")];
    if (value.aliasOf || !(wanted instanceof Map) || wanted.size === 0) {
      return this.#value(value, wanted, path);
    }
    const column = source.column(key.start) + this.#indent;
    const keys = value.kind === "list" && this.#itemsToKeys(value, wanted, column);
    if (keys) return keys;
    if (parent.flow || isFilled(value) || !this.#isBlock(parent, path)) {
      return this.#value(value, wanted, path);
    }
    const end = source.trimmed(value.end);
    return [
      deletion(source.before(value.start, " \t"), end),
      insertion(source.nextLine(end), source.lines(this.#blockLines(wanted, path), column)),
    ];
  }

  /** Each name of a list becomes a key where it stands, so that the comments around it stay. */
  #itemsToKeys(node: List, wanted: DraftMap, column: number): Splice[] | undefined {
    const names = node.items.flatMap((item) => (item.kind === "scalar" ? item.text : []));
    if (names.length < node.items.length || !names.every((name) => wanted.has(name))) return;
    const source = this.#source;
    const keys = memberSpans(source, node).map(({ start, end }, index) => {
      const key = spell(names[index] ?? "");
      if (node.flow) return { start, end, text: `${key}: {}` };
      return { start: source.lineStart(start), end, text: `${" ".repeat(column)}${key}:` };
    });
    if (!node.flow) return keys;
    const gap = /\s/.test(source.text.charAt(node.start + 1)) ? "" : " ";
    return [
      { start: node.start, end: node.start + 1, text: `{${gap}` },
      ...keys,
      { start: node.end - 1, end: node.end, text: `${gap}}` },
    ];
  }

  /** After the key that comes before the first of them in the draft. */
  #addEntries(node: Mapping, keys: string[], wanted: DraftMap, path: Path): Splice[] {
    const order = [...wanted.keys()];
    const previous = findEntry(node, order[order.indexOf(keys[0] ?? "") - 1] ?? "");
    const found = previous ? node.own.indexOf(previous) : -1;
    const index = found < 0 ? node.own.length - 1 : found;
    const neighbour = node.own[index]?.key.start ?? node.start;
    const spaced = path.length === 0 || (index > 0 && this.#source.blankLineAbove(neighbour));
    const additions = keys.flatMap((key) => {
      const value = wanted.get(key) ?? "";
      if (node.flow) return spellEntry(key, value);
      const inner = [...path, key];
      const lines = this.#entryLines(key, value, inner, this.#isBlock(node, inner));
      return spaced ? ["", ...lines] : lines;
    });
    return addMembers(this.#source, node, index, additions);
  }

  #isBlock(parent: Mapping, path: Path): boolean {
    const example = parent.own
      .map(({ value }) => value)
      .findLast((value) => value.kind === "map" && !value.aliasOf && isFilled(value));
    return example?.kind === "map" ? !example.flow : this.#prefersBlock(path);
  }

  #entryLines(key: string, value: Draft, path: Path, block: boolean): string[] {
    if (!block || !(value instanceof Map) || value.size === 0) return [spellEntry(key, value)];
    const indent = " ".repeat(this.#indent);
    return [`${spell(key)}:`, ...this.#blockLines(value, path).map((line) => indent + line)];
  }

  #blockLines(map: DraftMap, path: Path): string[] {
    return [...map].flatMap(([key, value]) => {
      const inner = [...path, key];
      return this.#entryLines(key, value, inner, this.#prefersBlock(inner));
    });
  }

  #list(node: List, wanted: Draft[], path: Path): Splice[] {
    const { items } = node;
    const surplus = items.length - wanted.length;
    if (surplus > 0) {
      const gone = new Set<number>();
      for (const [index, item] of items.entries()) {
        const isWanted = sameDraft(draftOf(item), wanted[index - gone.size]);
        if (!isWanted && gone.size < surplus) gone.add(index);
      }
      return removeMembers(this.#source, node, (index) => gone.has(index));
    }
    const splices = items.flatMap((item, index) =>
      this.#value(item, wanted[index] ?? "", [...path, String(index)]),
    );
    if (splices.length > 0 || surplus === 0) return splices;
    const dash = node.flow ? "" : "- ";
    const additions = wanted.slice(items.length).map((item) => dash + spell(item));
    return addMembers(this.#source, node, items.length - 1, additions);
  }
}

function isFilled(node: YamlNode): node is Mapping | List {
  return node.kind !== "scalar" && (node.kind === "map" ? node.own : node.items).length > 0;
}
