// From the checkers' terms to those of the Language Server Protocol, and back.

import { groupBy } from "@ambience/basics";
import type { Diagnostic, Location, Position } from "@ambience/lidl-lang";
import type { Edit, OutlineItem, Suggestion } from "@ambience/lidl-lang/editor";
import type { ProjectFiles } from "@ambience/manifest-model";
import * as lsp from "vscode-languageserver-types";
import { markdown } from "./documents.ts";

const { CompletionItemKind: Item, SymbolKind: Shown } = lsp;

const kinds: Record<Suggestion["kind"], [lsp.CompletionItemKind, lsp.SymbolKind]> = {
  namespace: [Item.Module, Shown.Namespace],
  struct: [Item.Struct, Shown.Struct],
  union: [Item.Struct, Shown.Struct],
  enum: [Item.Enum, Shown.Enum],
  service: [Item.Interface, Shown.Interface],
  field: [Item.Field, Shown.Field],
  variant: [Item.Field, Shown.Field],
  member: [Item.EnumMember, Shown.EnumMember],
  procedure: [Item.Method, Shown.Method],
  parameter: [Item.Variable, Shown.Variable],
  "type parameter": [Item.TypeParameter, Shown.TypeParameter],
  "built-in type": [Item.Class, Shown.Class],
  "implicit type": [Item.Struct, Shown.Struct],
  keyword: [Item.Keyword, Shown.Key],
  snippet: [Item.Snippet, Shown.Key],
  file: [Item.File, Shown.File],
};

export class Protocol {
  readonly #files: ProjectFiles;
  readonly #uriOf: (path: string) => string;

  constructor(files: ProjectFiles, uriOf: (path: string) => string) {
    this.#files = files;
    this.#uriOf = uriOf;
  }

  /** A character past the end of a line means its end. */
  position(file: string, { line, character }: lsp.Position): Position {
    const text = this.#files.get(file)?.split(/\r\n?|\n/, line + 1)[line] ?? "";
    const column = Math.min(character, text.length) - this.#markWidth(file, line + 1);
    return { line: line + 1, column: Math.max(column, 0) + 1 };
  }

  range({ file, start, end }: Location): lsp.Range {
    const convert = ({ line, column }: Position) => {
      return { line: line - 1, character: column - 1 + this.#markWidth(file, line) };
    };
    return { start: convert(start), end: convert(end) };
  }

  location(at: Location): lsp.Location {
    return { uri: this.#uriOf(at.file), range: this.range(at) };
  }

  diagnostic(problem: Diagnostic): lsp.Diagnostic {
    const { severity, code, message, hint } = problem;
    return {
      range: this.range(problem),
      severity: lsp.DiagnosticSeverity[severity === "error" ? "Error" : "Warning"],
      source: "ambience",
      code,
      message: hint === undefined ? message : `${message}\nhint: ${hint}`,
    };
  }

  /** New lines end as the file's do. */
  edit(edits: Edit[]): lsp.WorkspaceEdit {
    const changes = [...groupBy(edits, ({ at }) => at.file)].map(([file, own]) => {
      const lineEnd = /\r\n?|\n/.exec(this.#files.get(file) ?? "")?.[0] ?? "\n";
      const converted = own.map(({ at, text }) =>
        lsp.TextEdit.replace(this.range(at), text.replaceAll("\n", lineEnd)),
      );
      return [this.#uriOf(file), converted];
    });
    return { changes: Object.fromEntries(changes) };
  }

  completions(suggestions: Suggestion[], replaces: Location): lsp.CompletionItem[] {
    const range = this.range(replaces);
    return suggestions.map(({ label, kind, detail, doc, snippet }, index) => ({
      label,
      kind: kinds[kind][0],
      detail,
      documentation: doc ? markdown(doc) : undefined,
      sortText: String(index).padStart(5, "0"),
      textEdit: { range, newText: snippet ?? label },
      insertTextFormat: lsp.InsertTextFormat[snippet ? "Snippet" : "PlainText"],
    }));
  }

  symbol({ name, kind, at, detail, children }: OutlineItem): lsp.DocumentSymbol {
    return {
      name: name.text,
      kind: kinds[kind][1],
      detail,
      range: this.range(at),
      selectionRange: this.range(name.at),
      children: children?.map((each) => this.symbol(each)),
    };
  }

  /** The protocol counts a byte-order mark that is in the text. The checkers do not. */
  #markWidth(file: string, line: number): number {
    return line === 1 && this.#files.get(file)?.startsWith("\uFEFF") ? 1 : 0;
  }
}
