import type { Location } from "../diagnostic.ts";
import { limits } from "../limits.ts";
import type { Token } from "./tokens.ts";
import type {
  FieldSyntax,
  Item,
  MemberSyntax,
  Named,
  ProcedureSyntax,
  TypeSyntax,
  Word,
} from "./tree.ts";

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

/** A list that is read on after a mistake. `afterName` follows the name of each element. */
interface Body {
  open: string;
  separator: string;
  close: string;
  afterName?: string;
}

const bodies = {
  fields: { open: "{", separator: ";", close: "}", afterName: ":" },
  members: { open: "{", separator: ",", close: "}" },
  procedures: { open: "{", separator: ";", close: "}", afterName: "(" },
  parameters: { open: "(", separator: ",", close: ")", afterName: ":" },
} satisfies Record<string, Body>;

/** The rules of docs/reference/lidl.md, one method each, and where to go on after a mistake. */
export class Grammar {
  readonly #tokens: Token[];
  #next = 0;
  /** Those that it went on after. Any other is thrown. */
  readonly mismatches: Mismatch[] = [];

  constructor(tokens: Token[]) {
    this.#tokens = tokens;
  }

  item(): Item {
    const kind = this.#tokens[this.#next]?.kind;
    switch (kind) {
      case "namespace": {
        this.#expect(kind);
        const path = this.#path();
        this.#endLine();
        return { kind, ...path };
      }
      case "import": {
        this.#expect(kind);
        const { text, at } = this.#expect("path");
        this.#endLine();
        return { kind, path: { text: text.slice(1, -1), at } };
      }
      case "struct":
      case "union":
        return this.#declaration(kind, () => {
          const parameters = this.#angled(() => this.#expect("name"));
          const heading = this.#heading(parameters);
          return { parameters, ...heading, fields: this.#body(bodies.fields, () => this.#field()) };
        });
      case "enum":
        return this.#declaration(kind, () => ({
          ...this.#heading(),
          members: this.#body(bodies.members, () => this.#member()),
        }));
      case "service":
        return this.#declaration(kind, () => ({
          ...this.#heading(),
          procedures: this.#body(bodies.procedures, () => this.#procedure()),
        }));
      default:
        return this.#fail("`struct`, `union`, `enum` or `service`");
    }
  }

  type(): TypeSyntax {
    const isNextMember = this.#startsLine() && (this.#isAt(":", 1) || this.#isAt("(", 1));
    if (!this.#isAt("name") || isNextMember) this.#fail("a type");
    const { segments, at } = this.#path();
    const given = this.#angled(() => this.#accept("number") ?? this.type());
    const path = segments.map(({ text }) => text);
    return { path, segments, arguments: given, at: this.#since(at) };
  }

  end(): void {
    if (this.#next < this.#tokens.length) this.#fail("nothing more");
  }

  #declaration<Kind extends string, Rest extends { name: Word }>(kind: Kind, rest: () => Rest) {
    const declaration = this.#named(() => {
      this.#expect(kind);
      return { kind, ...rest() };
    });
    return this.mismatches.length > 0 ? { ...declaration, isDamaged: true } : declaration;
  }

  /** Stops at the `{`. Type parameters that wrongly follow the name are added to `parameters`. */
  #heading(parameters: Word[] = []): { name: Word; base?: TypeSyntax } {
    const name = this.#expect("name");
    if (this.#isAt("<")) {
      this.#note("`{`");
      for (const parameter of this.#angled(() => this.#expect("name"))) parameters.push(parameter);
    }
    const heading = this.#accept(":") ? { name, base: this.type() } : { name };
    const body = this.#tokens.findIndex(({ kind }, index) => index >= this.#next && kind === "{");
    if (body > this.#next) {
      this.#note("`{`");
      this.#next = body;
    }
    return heading;
  }

  #field(): FieldSyntax {
    return this.#named(() => {
      const name = this.#expect("name");
      this.#expect(":");
      return { name, type: this.type() };
    });
  }

  #member(): MemberSyntax {
    return this.#named(() => {
      const name = this.#expect("name");
      return this.#accept("=") ? { name, value: this.#expect("number") } : { name };
    });
  }

  #procedure(): ProcedureSyntax {
    return this.#named(() => {
      const name = this.#expect("name");
      const parameters = this.#body(bodies.parameters, () => this.#field());
      return this.#accept("->") ? { name, parameters, result: this.type() } : { name, parameters };
    });
  }

  /** Adds its range and its doc comment to what `rule` reads. */
  #named<T extends { name: Word }>(rule: () => T): T & Named {
    const first = this.#tokens[this.#next];
    const read = rule();
    const last = this.#tokens[this.#next - (this.#isAt(";") || this.#isAt(",") ? 0 : 1)];
    const doc = first?.doc ?? last?.docAfter;
    return { ...read, at: this.#since((first ?? read.name).at), ...(doc && { doc }) };
  }

  #path(): { segments: Word[]; at: Location } {
    const first = this.#expect("name");
    const segments = [first];
    while (this.#accept("::")) segments.push(this.#expect("name"));
    return { segments, at: this.#since(first.at) };
  }

  #endLine(): void {
    if (!this.#accept(";")) this.#note("`;`");
    this.#next = this.#tokens.length;
  }

  #angled<T>(element: () => T): T[] {
    const elements: T[] = [];
    if (!this.#accept("<")) return elements;
    while (!this.#accept(">")) {
      elements.push(element());
      if (!this.#accept(",") && !this.#isAt(">")) this.#fail("`,` or `>`");
    }
    return elements;
  }

  /** Zero or more elements. The separator after the last is optional. */
  #body<T>(body: Body, element: () => T): T[] {
    const { open, separator, close } = body;
    const elements: T[] = [];
    this.#expect(open);
    while (!this.#accept(close)) {
      if (this.#hasLeft(body)) {
        this.#note(`\`${close}\``);
        break;
      }
      const start = this.#next;
      try {
        elements.push(element());
        if (this.#accept(separator) || this.#isAt(close)) continue;
        this.#note(`\`${separator}\` or \`${close}\``);
        if (this.#isAtElement(body)) continue;
      } catch (error) {
        if (!(error instanceof Mismatch)) throw error;
        this.#note(error.expected);
      }
      this.#skipElement(body, start);
      // The bracket is missed only after a whole member: otherwise it is one mistake.
      if (this.#hasLeft(body) && (close === ")" || !this.#isAt(separator, -1))) break;
    }
    return elements;
  }

  /** Stops after a separator of either kind, or before a line that starts an element. */
  #skipElement(body: Body, start: number): void {
    let depth = 0;
    for (this.#next = start; !this.#hasLeft(body) && !this.#isAt(body.close); this.#next++) {
      const isPast = this.#next >= Math.max(this.mismatches.at(-1)?.index ?? 0, start + 1);
      if (isPast && this.#startsLine() && this.#isAtElement(body)) return;
      if (this.#accept(";")) return;
      if (depth <= 0 && this.#accept(",")) return;
      if (this.#isAt("<") || this.#isAt("(")) depth++;
      if (this.#isAt(">") || this.#isAt(")")) depth--;
    }
  }

  /** Whether the list's closing bracket was left out. */
  #hasLeft({ close }: Body): boolean {
    if (this.#next >= this.#tokens.length) return true;
    if (close !== ")") return false;
    const isAtProcedure = this.#startsLine() && this.#isAtElement(bodies.procedures);
    return isAtProcedure || this.#isAt("->") || this.#isAt("}") || this.#isAtLastSemicolon();
  }

  /** One that another parameter follows was meant as a comma. */
  #isAtLastSemicolon(): boolean {
    return this.#isAt(";") && !this.#isAt(")", 1) && !this.#isAt(":", 2);
  }

  #isAtElement({ afterName }: Body): boolean {
    return this.#isAt("name") && (afterName === undefined || this.#isAt(afterName, 1));
  }

  #startsLine(): boolean {
    return this.#tokens[this.#next]?.at.start.line !== this.#tokens[this.#next - 1]?.at.end.line;
  }

  #isAt(kind: string, ahead = 0): boolean {
    return this.#tokens[this.#next + ahead]?.kind === kind;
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

  /** Lists within lists all meet the same token, but it is one mistake. */
  #note(expected: string): void {
    if (this.mismatches.at(-1)?.index === this.#next) return;
    if (this.mismatches.length >= limits.errorsPerFile) this.#fail(expected);
    this.mismatches.push(new Mismatch(expected, this.#next));
  }

  #fail(expected: string): never {
    throw new Mismatch(expected, this.#next);
  }
}
