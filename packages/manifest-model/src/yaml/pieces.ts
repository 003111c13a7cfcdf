// A YAML file as a row of everything in it but white space, each piece with its proper indentation.

import { type CST, Parser } from "yaml";

export const step = 2;

export interface Piece {
  type: CST.Token["type"];
  source: string;
  offset: number;
  /** Its column, should it start a line. For a block scalar, that of its text. */
  indent: number;
  /** For a block scalar, the spaces that its lines have now and that are not part of its text. */
  margin?: number;
}

/** The text must be valid, with LF line ends. */
export function piecesOf(text: string): Piece[] {
  const collector = new Collector(text);
  for (const token of new Parser().parse(text)) collector.add(token, 0);
  return collector.pieces;
}

class Collector {
  readonly pieces: Piece[] = [];
  readonly #text: string;

  constructor(text: string) {
    this.#text = text;
  }

  add(token: CST.Token | null | undefined, indent: number): void {
    if (!token || token.type === "space" || token.type === "newline") return;
    switch (token.type) {
      case "document":
        this.#addAll([...token.start, token.value, ...(token.end ?? [])], indent);
        break;
      case "block-map":
      case "block-seq":
        for (const item of token.items) this.#blockItem(item, indent);
        break;
      case "flow-collection":
        this.#flow(token, indent);
        break;
      case "block-scalar":
        this.#blockScalar(token, indent);
        break;
      default:
        this.pieces.push({ type: token.type, source: token.source, offset: token.offset, indent });
        if ("end" in token) this.#addAll(token.end ?? [], indent);
    }
  }

  #addAll(tokens: (CST.Token | undefined)[], indent: number): void {
    for (const token of tokens) this.add(token, indent);
  }

  /** What follows a `-`, `?` or `:` is one step further in. */
  #blockItem({ start, key, sep = [], value }: CST.CollectionItem, indent: number): void {
    let inner = indent;
    for (const token of [...start, key, ...sep, value]) {
      const isIndicator = token?.type.endsWith("-ind");
      this.add(token, isIndicator ? indent : inner);
      if (isIndicator) inner = indent + step;
    }
  }

  #flow({ start, items, end }: CST.FlowCollection, indent: number): void {
    const outer = this.#followsKey(start.offset) ? indent - step : indent;
    this.add(start, indent);
    for (const item of items) this.#blockItem(item, outer + step);
    this.#addAll(end, outer);
  }

  #blockScalar({ props, source, indent: parent }: CST.BlockScalar, indent: number): void {
    this.#addAll(props, indent);
    const [header, last] = [props[0], props.at(-1)] as CST.SourceToken[];
    if (!header || !last || source === "") return;
    const stated = Number(/\d/.exec(header.source)?.[0] ?? 0);
    this.pieces.push({
      type: "block-scalar",
      source,
      offset: last.offset + last.source.length,
      indent: stated ? Math.max(indent - step, 0) + stated : indent,
      margin: stated ? parent + stated : (/^( *)[^ \n]/m.exec(source)?.[1]?.length ?? Infinity),
    });
  }

  /** Whether the value that starts here is on the line of its key. */
  #followsKey(offset: number): boolean {
    const last = this.pieces.findLast(({ type }) => type !== "anchor" && type !== "tag");
    return last?.type === "map-value-ind" && !this.#text.slice(last.offset, offset).includes("\n");
  }
}
