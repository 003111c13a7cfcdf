import type { ProjectFiles } from "@ambience/manifest-model";
import type * as lsp from "vscode-languageserver-types";

export interface Options {
  /** What results call a file. By default, its path. */
  uriOf?: (path: string) => string;
}

/** Answers an editor's questions about one state of a project. Make another when a file changes. */
export class LanguageService {
  readonly files: ProjectFiles;
  readonly options: Options;

  constructor(files: ProjectFiles, options: Options = {}) {
    this.files = files;
    this.options = options;
  }

  diagnostics(): Map<string, lsp.Diagnostic[]> {
    return new Map();
  }

  completion(_path: string, _position: lsp.Position): lsp.CompletionItem[] {
    return [];
  }

  hover(_path: string, _position: lsp.Position): lsp.Hover | undefined {
    return undefined;
  }

  definition(_path: string, _position: lsp.Position): lsp.Location[] {
    return [];
  }

  references(_path: string, _position: lsp.Position, _withDeclaration = true): lsp.Location[] {
    return [];
  }

  outline(_path: string): lsp.DocumentSymbol[] {
    return [];
  }

  quickFixes(_path: string, _range: lsp.Range): lsp.CodeAction[] {
    return [];
  }

  format(_path: string): lsp.TextEdit[] {
    return [];
  }

  prepareRename(
    _path: string,
    _position: lsp.Position,
  ): { range: lsp.Range; placeholder: string } | undefined {
    return undefined;
  }

  rename(
    _path: string,
    _position: lsp.Position,
    _name: string,
  ): { edit: lsp.WorkspaceEdit; note?: string } {
    return { edit: {} };
  }
}
