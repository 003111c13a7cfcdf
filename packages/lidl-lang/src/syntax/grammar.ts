import type { Location } from "../diagnostic.ts";
import { bodies, readBody } from "./bodies.ts";
import type { Input } from "./input.ts";
import type {
  FieldSyntax,
  Item,
  MemberSyntax,
  Named,
  ProcedureSyntax,
  TypeSyntax,
  Word,
} from "./tree.ts";

/** The rules of docs/reference/lidl.md, one method each. */
export class Grammar {
  readonly #input: Input;

  constructor(input: Input) {
    this.#input = input;
  }

  item(): Item {
    const kind = this.#input.peek()?.kind;
    switch (kind) {
      case "namespace": {
        this.#input.expect(kind);
        const path = this.#path();
        this.#endLine();
        return { kind, ...path };
      }
      case "import": {
        this.#input.expect(kind);
        const { text, at } = this.#input.expect("path");
        this.#endLine();
        return { kind, path: { text: text.slice(1, -1), at } };
      }
      case "struct":
      case "union":
        return this.#declaration(kind, () => {
          const parameters = this.#angled(() => this.#input.expect("name"));
          const heading = this.#heading(parameters);
          return {
            parameters,
            ...heading,
            fields: readBody(this.#input, bodies.fields, () => this.#field()),
          };
        });
      case "enum":
        return this.#declaration(kind, () => ({
          ...this.#heading(),
          members: readBody(this.#input, bodies.members, () => this.#member()),
        }));
      case "service":
        return this.#declaration(kind, () => ({
          ...this.#heading(),
          procedures: readBody(this.#input, bodies.procedures, () => this.#procedure()),
        }));
      default:
        return this.#input.fail("`struct`, `union`, `enum` or `service`");
    }
  }

  type(): TypeSyntax {
    const isNextMember =
      this.#input.startsLine() && (this.#input.isAt(":", 1) || this.#input.isAt("(", 1));
    if (!this.#input.isAt("name") || isNextMember) this.#input.fail("a type");
    const { segments, at } = this.#path();
    const given = this.#angled(() => this.#input.accept("number") ?? this.type());
    const path = segments.map(({ text }) => text);
    return { path, segments, arguments: given, at: this.#input.since(at) };
  }

  #declaration<Kind extends string, Rest extends { name: Word }>(kind: Kind, rest: () => Rest) {
    const declaration = this.#named(() => {
      this.#input.expect(kind);
      return { kind, ...rest() };
    });
    return this.#input.mismatches.length > 0 ? { ...declaration, isDamaged: true } : declaration;
  }

  /** Stops at the `{`. Type parameters that wrongly follow the name are added to `parameters`. */
  #heading(parameters: Word[] = []): { name: Word; base?: TypeSyntax } {
    const name = this.#input.expect("name");
    if (this.#input.isAt("<")) {
      this.#input.note("`{`");
      for (const parameter of this.#angled(() => this.#input.expect("name")))
        parameters.push(parameter);
    }
    const heading = this.#input.accept(":") ? { name, base: this.type() } : { name };
    this.#input.skipTo("{");
    return heading;
  }

  #field(): FieldSyntax {
    return this.#named(() => {
      const name = this.#input.expect("name");
      this.#input.expect(":");
      return { name, type: this.type() };
    });
  }

  #member(): MemberSyntax {
    return this.#named(() => {
      const name = this.#input.expect("name");
      return this.#input.accept("=") ? { name, value: this.#input.expect("number") } : { name };
    });
  }

  #procedure(): ProcedureSyntax {
    return this.#named(() => {
      const name = this.#input.expect("name");
      const parameters = readBody(this.#input, bodies.parameters, () => this.#field());
      return this.#input.accept("->")
        ? { name, parameters, result: this.type() }
        : { name, parameters };
    });
  }

  /** Adds its range and its doc comment to what `rule` reads. */
  #named<T extends { name: Word }>(rule: () => T): T & Named {
    const first = this.#input.peek();
    const read = rule();
    const last = this.#input.peek(this.#input.isAt(";") || this.#input.isAt(",") ? 0 : -1);
    const doc = first?.doc ?? last?.docAfter;
    return { ...read, at: this.#input.since((first ?? read.name).at), ...(doc && { doc }) };
  }

  #path(): { segments: Word[]; at: Location } {
    const first = this.#input.expect("name");
    const segments = [first];
    while (this.#input.accept("::")) segments.push(this.#input.expect("name"));
    return { segments, at: this.#input.since(first.at) };
  }

  #endLine(): void {
    if (!this.#input.accept(";")) this.#input.note("`;`");
    this.#input.skipRest();
  }

  #angled<T>(element: () => T): T[] {
    const elements: T[] = [];
    if (!this.#input.accept("<")) return elements;
    while (!this.#input.accept(">")) {
      elements.push(element());
      if (!this.#input.accept(",") && !this.#input.isAt(">")) this.#input.fail("`,` or `>`");
    }
    return elements;
  }
}
