import type { Location } from "../diagnostic.ts";
import { limits } from "../limits.ts";
import type { Token } from "./tokens.ts";
import type { Word } from "./tree.ts";

/** The token at `index`, or the end of the input, is not what the grammar allows there. */
export class Mismatch {
  readonly expected: string;
  readonly index: number;

  constructor(expected: string, index: number) {
    this.expected = expected;
    this.index = index;
  }
}

const descriptions: Record<string, string> = {
  name: "a name",
  number: "a number",
  path: "a quoted path",
};

/** One item's tokens, how far they have been read, and the mistakes so far. */
export class Input {
  readonly #tokens: Token[];
  /** The index of the first token that is unread. */
  next = 0;
  /** Those that the parser went on after. Any other is thrown. */
  readonly mismatches: Mismatch[] = [];

  constructor(tokens: Token[]) {
    this.#tokens = tokens;
  }

  peek(ahead = 0): Token | undefined {
    return this.#tokens[this.next + ahead];
  }

  isAtEnd(): boolean {
    return this.next >= this.#tokens.length;
  }

  skipRest(): void {
    this.next = this.#tokens.length;
  }

  /** If a token of this kind comes later, what stands before it is a mistake. */
  skipTo(kind: string): void {
    const found = this.#tokens.findIndex((token, at) => at >= this.next && token.kind === kind);
    if (found <= this.next) return;
    this.note(`\`${kind}\``);
    this.next = found;
  }

  startsLine(): boolean {
    return this.peek()?.at.start.line !== this.peek(-1)?.at.end.line;
  }

  isAt(kind: string, ahead = 0): boolean {
    return this.peek(ahead)?.kind === kind;
  }

  accept(kind: string): Word | undefined {
    const token = this.peek();
    if (token?.kind !== kind) return undefined;
    this.next++;
    return { text: token.text, at: token.at };
  }

  expect(kind: string): Word {
    return this.accept(kind) ?? this.fail(descriptions[kind] ?? `\`${kind}\``);
  }

  since(first: Location): Location {
    return { ...first, end: this.peek(-1)?.at.end ?? first.end };
  }

  /** Lists within lists all meet the same token, but it is one mistake. */
  note(expected: string): void {
    if (this.mismatches.at(-1)?.index === this.next) return;
    if (this.mismatches.length >= limits.errorsPerFile) this.fail(expected);
    this.mismatches.push(new Mismatch(expected, this.next));
  }

  fail(expected: string): never {
    throw new Mismatch(expected, this.next);
  }
}
