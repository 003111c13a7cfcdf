// lidl and YAML are understood in the page, by the engine that `ambience lsp` runs.

import { LanguageService } from "@ambience/language-service";
import type { Location, Position } from "@ambience/lidl-lang";
import { TextDocument } from "vscode-languageserver-textdocument";
import type * as lsp from "vscode-languageserver-types";
import { documents, useProject } from "../../project/project.ts";

export const isLidlOrYaml = (path: string) => /\.(lidl|ya?ml)$/.test(path);

let latest: LanguageService | undefined;

export function language(): LanguageService {
  const { files } = useProject.getState();
  if (latest?.files !== files) latest = new LanguageService(files);
  return latest;
}

export const toProtocol = ({ line, column }: Position): lsp.Position => ({
  line: line - 1,
  character: column - 1,
});

export const fromProtocol = ({ line, character }: lsp.Position): Position => ({
  line: line + 1,
  column: character + 1,
});

export function locationOf({ uri, range }: lsp.Location): Location {
  return { file: uri, start: fromProtocol(range.start), end: fromProtocol(range.end) };
}

/** As one step of the history, in however many files. */
export function applyEdit(label: string, { changes = {} }: lsp.WorkspaceEdit): void {
  const texts = Object.entries(changes).map(([path, edits]) => {
    const document = TextDocument.create(path, "", 0, documents.get(path).text ?? "");
    return [path, TextDocument.applyEdits(document, edits)] as const;
  });
  documents.edit(label, texts);
}
