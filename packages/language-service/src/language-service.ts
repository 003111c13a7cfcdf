import { groupBy } from "@ambience/basics";
import { type Diagnostic, formatLidl } from "@ambience/lidl-lang";
import {
  comparePositions,
  completionsAt,
  describePlace,
  fixFor,
  hoverOf,
  type Occurrence,
  outlineOf,
  touches,
} from "@ambience/lidl-lang/editor";
import { compareNames, formatYaml, type ProjectFiles } from "@ambience/manifest-model";
import * as lsp from "vscode-languageserver-types";
import { Analysis, type Setting } from "./analysis.ts";
import { isYaml, markdown, replaceWhole } from "./documents.ts";
import { librarySymbols } from "./library.ts";
import { declarationOf, manifestNameAt, manifestRenaming } from "./manifest-names.ts";
import { procedureActions } from "./procedures/actions.ts";
import { Protocol } from "./protocol.ts";
import { renameEdits, renameTarget } from "./rename.ts";
import { renameInCpp } from "./rename-cpp.ts";
import { respelling } from "./respell.ts";
import { serviceKeyAt } from "./service-keys.ts";
import { yamlCompletion, yamlHover } from "./yaml-completion/index.ts";
import { yamlOutline } from "./yaml-outline.ts";

export interface Options extends Setting {
  /** What results call a file. By default, its path. */
  uriOf?: (path: string) => string;
}

/** Finding a fix may parse its file many times. */
const maxFixes = 10;

/** Answers an editor's questions about one state of a project. Make another when a file changes. */
export class LanguageService {
  readonly files: ProjectFiles;
  readonly uriOf: (path: string) => string;
  readonly #analysis: Analysis;
  readonly #protocol: Protocol;

  constructor(files: ProjectFiles, { uriOf = (path) => path, ...setting }: Options = {}) {
    this.files = files;
    this.uriOf = uriOf;
    this.#analysis = new Analysis(files, setting);
    this.#protocol = new Protocol(files, uriOf);
  }

  /** By path, for the files that have any. */
  diagnostics(): Map<string, lsp.Diagnostic[]> {
    const byPath = [...groupBy(this.#analysis.diagnostics(), ({ file }) => file)];
    return new Map(
      byPath.map(([path, own]) => [path, own.map((it) => this.#protocol.diagnostic(it))]),
    );
  }

  completion(path: string, position: lsp.Position): lsp.CompletionItem[] {
    if (!this.#analysis.isLidl(path)) return yamlCompletion(this.files, path, position);
    const { symbols, importable } = this.#analysis;
    const at = this.#protocol.position(path, position);
    const found = completionsAt(symbols(), path, at, importable);
    return found ? this.#protocol.completions(found.suggestions, found.replaces) : [];
  }

  hover(path: string, position: lsp.Position): lsp.Hover | undefined {
    const [found] = this.#occurrencesAt(path, position);
    if (!found) return yamlHover(this.files, path, position);
    return { contents: markdown(hoverOf(found)), range: this.#protocol.range(found.at) };
  }

  /** The library has no files to go to. */
  definition(path: string, position: lsp.Position): lsp.Location[] {
    const named = manifestNameAt(this.files, path, position);
    const entry = named && declarationOf(named, path);
    if (entry) return [{ uri: this.uriOf(entry.path), range: entry.range }];
    const symbols = this.#analysis.symbols();
    const cursor = this.#protocol.position(path, position);
    const key = this.#analysis.isLidl(path)
      ? undefined
      : serviceKeyAt(this.#analysis, path, cursor);
    if (key) return [this.#protocol.location(key)];
    const written = symbols.syntax.get(path)?.imports.find(({ at }) => touches(at, cursor));
    const imported = written && symbols.importedBy(written);
    if (imported) return [{ uri: this.uriOf(imported), range: lsp.Range.create(0, 0, 0, 0) }];
    const wanted = this.#occurrencesAt(path, position)
      .map(({ definition }) => definition)
      .filter((definition) => definition.symbols !== librarySymbols())
      .map(({ id, kind, declaration }) => (kind === "implicit type" ? declaration?.name : id));
    return this.#locations(
      symbols.occurrences.filter(({ declares, definition }) => {
        return declares && wanted.includes(definition.id);
      }),
    );
  }

  references(path: string, position: lsp.Position, withDeclaration = true): lsp.Location[] {
    const named = manifestNameAt(this.files, path, position);
    const places = named?.places.filter(({ declares }) => withDeclaration || !declares);
    if (places) return places.map((place) => ({ uri: this.uriOf(place.path), range: place.range }));
    const wanted = this.#occurrencesAt(path, position).map(({ definition }) => definition);
    const all = wanted.length > 0 ? this.#analysis.occurrences() : [];
    return this.#locations(
      all.filter((each) => wanted.includes(each.definition) && (withDeclaration || !each.declares)),
    );
  }

  outline(path: string): lsp.DocumentSymbol[] {
    const syntax = this.#analysis.symbols().syntax.get(path);
    if (!syntax) return yamlOutline(this.files, path);
    return outlineOf(syntax).map((item) => this.#protocol.symbol(item));
  }

  /** For the problems on the lines of `range`, and for procedures that have no C++. */
  quickFixes(path: string, range: lsp.Range): lsp.CodeAction[] {
    const isNear = ({ start, end }: Diagnostic) =>
      start.line <= range.end.line + 1 && end.line >= range.start.line + 1;
    const problems = this.#analysis.diagnosticsIn(path).filter(isNear).slice(0, maxFixes);
    const fixes = problems.flatMap((problem) => this.#fix(problem) ?? []);
    return [...fixes, ...procedureActions(this.#analysis, path, range, this.uriOf)];
  }

  /** Nothing for a file with a syntax error. */
  format(path: string): lsp.TextEdit[] {
    const text = this.files.get(path);
    const format = this.#analysis.isLidl(path) ? formatLidl : isYaml(path) && formatYaml;
    if (text === undefined || !format) return [];
    const formatted = format(path, text);
    if (!("text" in formatted) || formatted.text === text) return [];
    return [replaceWhole(text, formatted.text)];
  }

  /** Nothing where there is no name. Throws `RenameRefused` for one that must stay. */
  prepareRename(
    path: string,
    position: lsp.Position,
  ): { range: lsp.Range; placeholder: string } | undefined {
    const named = manifestNameAt(this.files, path, position);
    if (named) return { range: named.range, placeholder: named.what.name };
    const here = this.#occurrencesAt(path, position);
    if (here.length === 0) return undefined;
    const { at, definition } = renameTarget(this.#analysis, here);
    return { range: this.#protocol.range(at), placeholder: definition.name };
  }

  /** Throws `RenameRefused`. The `note` is for the user. */
  rename(
    path: string,
    position: lsp.Position,
    name: string,
  ): { edit: lsp.WorkspaceEdit; note?: string } {
    const named = manifestNameAt(this.files, path, position);
    if (named) return { edit: manifestRenaming(this.files, named.what, name, this.uriOf) };
    const { definition } = renameTarget(this.#analysis, this.#occurrencesAt(path, position));
    if (name === definition.name) return { edit: { changes: {} } };
    const { changes = {} } = this.#protocol.edit(renameEdits(this.#analysis, definition, name));
    const { edits, note } = renameInCpp(this.#analysis, definition, name);
    for (const [source, own] of edits) changes[this.uriOf(source)] = own;
    return { edit: { changes }, note };
  }

  #occurrencesAt(path: string, position: lsp.Position): Occurrence[] {
    return this.#analysis.occurrencesAt(path, this.#protocol.position(path, position));
  }

  /** In order, and each once. */
  #locations(occurrences: Occurrence[]): lsp.Location[] {
    return [...new Map(occurrences.map(({ at }) => [describePlace(at), at])).values()]
      .sort((a, b) => compareNames(a.file, b.file) || comparePositions(a.start, b.start))
      .map((at) => this.#protocol.location(at));
  }

  #fix(problem: Diagnostic): lsp.CodeAction | undefined {
    const { file } = problem;
    const { symbols, importable } = this.#analysis;
    const own = this.#analysis.isLidl(file) ? fixFor(symbols(), problem, importable) : undefined;
    const fix = own ?? respelling(this.files.get(file) ?? "", problem);
    return (
      fix && {
        title: fix.title,
        kind: lsp.CodeActionKind.QuickFix,
        diagnostics: [this.#protocol.diagnostic(problem)],
        isPreferred: true,
        edit: this.#protocol.edit(fix.edits),
      }
    );
  }
}
