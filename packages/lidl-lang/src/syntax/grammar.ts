import type { TokenType } from "chevrotain";
import { EmbeddedActionsParser, type IParserErrorMessageProvider, type IToken } from "chevrotain";
import { keywords, locate, tokens, vocabulary, wordOf } from "./tokens.ts";
import type { FieldSyntax, Item, ProcedureSyntax, TypeSyntax, Word } from "./tree.ts";

/** Each message is only what was expected; the caller adds what it found. */
const errorMessageProvider: IParserErrorMessageProvider = {
  buildMismatchTokenMessage: ({ expected }) => expected.LABEL ?? expected.name,
  buildNotAllInputParsedMessage: () => "nothing more",
  buildNoViableAltMessage: ({ customUserDescription }) => customUserDescription ?? "more",
  buildEarlyExitMessage: () => "a name",
};

/** Parses one top-level item, or one type. Chevrotain tells a rule's steps apart by number. */
export class Grammar extends EmbeddedActionsParser {
  file = "";

  constructor() {
    super(vocabulary, { errorMessageProvider, maxLookahead: 1 });
    this.performSelfAnalysis();
  }

  readonly item = this.RULE(
    "item",
    (): Item =>
      this.OR({
        DEF: [
          { ALT: () => this.SUBRULE(this.namespace) },
          { ALT: () => this.SUBRULE(this.import) },
          { ALT: () => this.SUBRULE(this.record) },
          { ALT: () => this.SUBRULE(this.enum) },
          { ALT: () => this.SUBRULE(this.service) },
        ],
        ERR_MSG: "`struct`, `union`, `enum` or `service`",
      }),
  );

  readonly type: () => TypeSyntax = this.RULE("type", (): TypeSyntax => {
    const first = this.ACTION(() => this.LA(1));
    const path = this.OR({ DEF: [{ ALT: () => this.SUBRULE(this.path) }], ERR_MSG: "a type" });
    const given = this.OPTION(() =>
      this.list(tokens.openAngle, tokens.comma, tokens.closeAngle, () =>
        this.OR2<TypeSyntax | Word>([
          { ALT: () => this.SUBRULE(this.type) },
          { ALT: () => this.word(tokens.integer) },
        ]),
      ),
    );
    return { path, arguments: given ?? [], at: this.since(first) };
  });

  private readonly namespace = this.RULE("namespace", (): Item => {
    const first = this.CONSUME(keywords.namespace);
    const path = this.SUBRULE(this.path);
    this.CONSUME(tokens.semicolon);
    return { kind: "namespace", path, at: this.since(first) };
  });

  private readonly import = this.RULE("import", (): Item => {
    this.CONSUME(keywords.import);
    const { text, at } = this.word(tokens.string);
    this.CONSUME(tokens.semicolon);
    return { kind: "import", path: { text: text.slice(1, -1), at } };
  });

  private readonly record = this.RULE("record", (): Item => {
    const kind = this.OR<"struct" | "union">([
      { ALT: () => this.CONSUME(keywords.struct) && "struct" },
      { ALT: () => this.CONSUME(keywords.union) && "union" },
    ]);
    const parameters = this.OPTION(() => this.SUBRULE(this.typeParameters)) ?? [];
    const heading = this.SUBRULE(this.heading);
    const fields = this.body(tokens.semicolon, () => this.SUBRULE(this.field));
    return { kind, ...heading, parameters, fields };
  });

  private readonly enum = this.RULE("enum", (): Item => {
    this.CONSUME(keywords.enum);
    const heading = this.SUBRULE(this.heading);
    const members = this.body(tokens.comma, () => {
      const name = this.word(tokens.identifier);
      const value = this.OPTION(() => this.CONSUME(tokens.equals) && this.word(tokens.integer));
      return { name, ...(value && { value }) };
    });
    return { kind: "enum", ...heading, members };
  });

  private readonly service = this.RULE("service", (): Item => {
    this.CONSUME(keywords.service);
    const heading = this.SUBRULE(this.heading);
    const procedures = this.body(tokens.semicolon, () => this.SUBRULE(this.procedure));
    return { kind: "service", ...heading, procedures };
  });

  private readonly typeParameters = this.RULE("typeParameters", () =>
    this.list(tokens.openAngle, tokens.comma, tokens.closeAngle, () =>
      this.word(tokens.identifier),
    ),
  );

  private readonly heading = this.RULE("heading", () => {
    const name = this.word(tokens.identifier);
    const base = this.OPTION(() => this.CONSUME(tokens.colon) && this.SUBRULE(this.type));
    return { name, ...(base && { base }) };
  });

  private readonly procedure = this.RULE("procedure", (): ProcedureSyntax => {
    const name = this.word(tokens.identifier);
    const parameters = this.list(tokens.openParen, tokens.comma, tokens.closeParen, () =>
      this.SUBRULE(this.field),
    );
    this.CONSUME(tokens.arrow);
    return { name, parameters, result: this.SUBRULE(this.type) };
  });

  private readonly field = this.RULE("field", (): FieldSyntax => {
    const name = this.word(tokens.identifier);
    this.CONSUME(tokens.colon);
    return { name, type: this.SUBRULE(this.type) };
  });

  private readonly path = this.RULE("path", () => {
    const path: string[] = [];
    this.AT_LEAST_ONE_SEP({
      SEP: tokens.scope,
      DEF: () => path.push(this.CONSUME(tokens.identifier).image),
    });
    return path;
  });

  private body<T>(separator: TokenType, element: () => T): T[] {
    return this.list(tokens.openBrace, separator, tokens.closeBrace, element);
  }

  /** Zero or more elements. The separator after the last is optional. */
  private list<T>(open: TokenType, separator: TokenType, close: TokenType, element: () => T): T[] {
    const elements: T[] = [];
    this.CONSUME(open);
    this.MANY(() => {
      elements.push(element());
      this.OR9({
        DEF: [
          { ALT: () => this.CONSUME(separator) },
          { GATE: () => this.LA(1).tokenType === close, ALT: () => undefined },
        ],
        ERR_MSG: `${separator.LABEL} or ${close.LABEL}`,
      });
    });
    this.CONSUME(close);
    return elements;
  }

  private word(type: TokenType): Word {
    return wordOf(this.file, this.CONSUME(type));
  }

  private since(first: IToken) {
    return this.ACTION(() => locate(this.file, first, this.LA(0)));
  }
}
