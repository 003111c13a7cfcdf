// YAML as a tree that remembers where each part was written. Scalars stay text: only the reader
// knows whether `true` is a truth value or a name, and no digit of a long integer is lost.

/** Offsets into the text; `end` is exclusive. */
export interface Span {
  start: number;
  end: number;
}

interface Written extends Span {
  /** It was written as `*name`, for the value at this span. Its parts' spans lie in there too. */
  aliasOf?: Span;
  /** It has an `&name`. */
  anchored?: true;
}

export interface Scalar extends Written {
  kind: "scalar";
  text: string;
  style: "plain" | "single" | "double" | "block";
}

export interface List extends Written {
  kind: "list";
  flow: boolean;
  items: YamlNode[];
}

export interface Mapping extends Written {
  kind: "map";
  flow: boolean;
  /** Includes what `<<` merges in. */
  entries: Entry[];
  /** As written, with `<<` as an entry like any other. */
  own: Entry[];
}

export interface Entry {
  key: Scalar;
  value: YamlNode;
}

export type YamlNode = Scalar | List | Mapping;

/** Stands for a value that was left out. */
export function blankAt({ start, end }: Span): Scalar {
  return { kind: "scalar", style: "plain", text: "", start, end };
}

export function isNull(node: YamlNode): boolean {
  return (
    node.kind === "scalar" && node.style === "plain" && /^(|~|null|Null|NULL)$/.test(node.text)
  );
}

export function findEntry(node: YamlNode | undefined, key: string): Entry | undefined {
  return node?.kind === "map" ? node.entries.find((entry) => entry.key.text === key) : undefined;
}
