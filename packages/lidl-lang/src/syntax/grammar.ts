import type { Location } from "../diagnostic.ts";
import type { Token } from "./tokens.ts";
import type { EnumSyntax, FieldSyntax, Item, ProcedureSyntax, TypeSyntax, Word } from "./tree.ts";

/** The token at `index`, or the end of the input, is not what the grammar allows there. */
export class Mismatch extends Error {
  readonly expected: string;
  readonly index: number;

  constructor(expected: string, index: number) {
    super(`expected ${expected}`);
    this.expected = expected;
    this.index = index;
  }
}

const descriptions: Record<string, string> = {
  name: "a name",
  number: "a number",
  path: "a quoted path",
};

/** The rules of docs/lidl.md, one method each. One token of lookahead decides everything. */
export class Grammar {
  readonly #tokens: Token[];
  #next = 0;

  constructor(tokens: Token[]) {
    this.#tokens = tokens;
  }

  item(): Item {
    const kind = this.#tokens[this.#next]?.kind;
    switch (kind) {
      case "namespace": {
        this.#expect(kind);
        const path = this.#path();
        this.#expect(";");
        return { kind, ...path };
      }
      case "import": {
        this.#expect(kind);
        const { text, at } = this.#expect("path");
        this.#expect(";");
        return { kind, path: { text: text.slice(1, -1), at } };
      }
      case "struct":
      case "union": {
        this.#expect(kind);
        const parameters = this.#angled(() => this.#expect("name"));
        const heading = this.#heading();
        const fields = this.#list("{", ";", "}", () => this.#field());
        return { kind, parameters, ...heading, fields };
      }
      case "enum": {
        this.#expect(kind);
        const heading = this.#heading();
        return { kind, ...heading, members: this.#list("{", ",", "}", () => this.#member()) };
      }
      case "service": {
        this.#expect(kind);
        const heading = this.#heading();
        return { kind, ...heading, procedures: this.#list("{", ";", "}", () => this.#procedure()) };
      }
      default:
        return this.#fail("`struct`, `union`, `enum` or `service`");
    }
  }

  type(): TypeSyntax {
    if (!this.#isAt("name")) this.#fail("a type");
    const { path, at } = this.#path();
    const given = this.#angled(() => this.#accept("number") ?? this.type());
    return { path, arguments: given, at: this.#since(at) };
  }

  end(): void {
    if (this.#next < this.#tokens.length) this.#fail("nothing more");
  }

  #heading(): { name: Word; base?: TypeSyntax } {
    const name = this.#expect("name");
    return this.#accept(":") ? { name, base: this.type() } : { name };
  }

  #field(): FieldSyntax {
    const name = this.#expect("name");
    this.#expect(":");
    return { name, type: this.type() };
  }

  #member(): EnumSyntax["members"][number] {
    const name = this.#expect("name");
    return this.#accept("=") ? { name, value: this.#expect("number") } : { name };
  }

  #procedure(): ProcedureSyntax {
    const name = this.#expect("name");
    const parameters = this.#list("(", ",", ")", () => this.#field());
    this.#expect("->");
    return { name, parameters, result: this.type() };
  }

  #path(): { path: string[]; at: Location } {
    const { text, at } = this.#expect("name");
    const path = [text];
    while (this.#accept("::")) path.push(this.#expect("name").text);
    return { path, at: this.#since(at) };
  }

  #angled<T>(element: () => T): T[] {
    return this.#isAt("<") ? this.#list("<", ",", ">", element) : [];
  }

  /** Zero or more elements. The separator after the last is optional. */
  #list<T>(open: string, separator: string, close: string, element: () => T): T[] {
    const elements: T[] = [];
    this.#expect(open);
    while (!this.#accept(close)) {
      if (this.#next === this.#tokens.length) this.#fail(`\`${close}\``);
      elements.push(element());
      if (!this.#accept(separator) && !this.#isAt(close)) {
        this.#fail(`\`${separator}\` or \`${close}\``);
      }
    }
    return elements;
  }

  #isAt(kind: string): boolean {
    return this.#tokens[this.#next]?.kind === kind;
  }

  #accept(kind: string): Word | undefined {
    const token = this.#tokens[this.#next];
    if (token?.kind !== kind) return undefined;
    this.#next++;
    return { text: token.text, at: token.at };
  }

  #expect(kind: string): Word {
    return this.#accept(kind) ?? this.#fail(descriptions[kind] ?? `\`${kind}\``);
  }

  #since(first: Location): Location {
    return { ...first, end: this.#tokens[this.#next - 1]?.at.end ?? first.end };
  }

  #fail(expected: string): never {
    throw new Mismatch(expected, this.#next);
  }
}
