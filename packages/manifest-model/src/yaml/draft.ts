// What a YAML file says, apart from how it is written. An edit changes a draft, and `rewrite` then
// brings the text into line with it.

import type { Value } from "@ambience/lidl-lang";
import { isNull, type Scalar, type YamlNode } from "./tree.ts";
import { untypedValue } from "./values.ts";

/** A number, a truth value or a null. It keeps its spelling, since `007` may be meant as text. */
interface Literal {
  spelling: string;
}

export type Draft = string | Literal | Draft[] | DraftMap;
export type DraftMap = Map<string, Draft>;

export function draftOf(node: YamlNode): Draft {
  if (node.kind === "list") return node.items.map(draftOf);
  if (node.kind === "map") {
    return new Map(node.entries.map(({ key, value }) => [key.text, draftOf(value)]));
  }
  const isText = !isNull(node) && typeof untypedValue(node) === "string";
  return isText ? node.text : { spelling: node.text || "~" };
}

/** What `text` would mean if it were typed without quotes. */
export function draftOfPlain(text: string): Draft {
  return draftOf({ kind: "scalar", style: "plain", text, start: 0, end: 0 });
}

export function draftOfValue(value: Value): Draft {
  if (value === null) return { spelling: "null" };
  if (typeof value === "string") return value;
  if (Array.isArray(value)) return value.map(draftOfValue);
  if (typeof value === "object") {
    return new Map(Object.entries(value).map(([key, member]) => [key, draftOfValue(member)]));
  }
  if (Object.is(value, -0)) return { spelling: "-0" };
  return { spelling: String(value).replace("Infinity", ".inf").replace("NaN", ".nan") };
}

/** A scalar's text, whatever it looks like: `true` is a fine name for a node. */
export function textOf(draft: Draft | undefined): string | undefined {
  if (typeof draft === "string") return draft;
  return draft && "spelling" in draft ? draft.spelling : undefined;
}

/** The order of a map's keys does not matter. */
export function sameDraft(a: Draft | undefined, b: Draft | undefined): boolean {
  if (a instanceof Map && b instanceof Map) {
    return a.size === b.size && [...a].every(([key, value]) => sameDraft(value, b.get(key)));
  }
  if (Array.isArray(a) && Array.isArray(b)) {
    return a.length === b.length && a.every((item, index) => sameDraft(item, b[index]));
  }
  return typeof a === typeof b && textOf(a) !== undefined && textOf(a) === textOf(b);
}

/** On one line. Text that replaces a quoted scalar takes the same quotes. */
export function spell(draft: Draft, style?: Scalar["style"]): string {
  if (typeof draft === "string") return spellText(draft, style);
  if (Array.isArray(draft)) return `[${draft.map((item) => spell(item)).join(", ")}]`;
  if (!(draft instanceof Map)) return draft.spelling;
  const entries = [...draft].map(([key, value]) => spellEntry(key, value));
  return entries.length === 0 ? "{}" : `{ ${entries.join(", ")} }`;
}

export function spellEntry(key: string, value: Draft): string {
  return `${spell(key)}: ${spell(value)}`;
}

function spellText(text: string, style?: Scalar["style"]): string {
  const hidden = /(?! )[\p{C}\p{Z}]/gu;
  if (style === "single" && text.search(hidden) < 0) return `'${text.replaceAll("'", "''")}'`;
  const isSafe = /^[\p{L}\p{N}_/][\p{L}\p{N}_/.%@+: -]*$/u.test(text) && !/: |[: ]$/.test(text);
  if (style !== "double" && isSafe && draftOfPlain(text) === text) return text;
  const escaped = (char: string) => `\\U${char.codePointAt(0)?.toString(16).padStart(8, "0")}`;
  return JSON.stringify(text).replace(hidden, escaped);
}
