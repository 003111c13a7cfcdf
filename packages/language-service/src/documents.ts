import { TextDocument } from "vscode-languageserver-textdocument";
import * as lsp from "vscode-languageserver-types";

export const isYaml = (path: string) => /\.ya?ml$/.test(path);

export const markdown = (value: string): lsp.MarkupContent => ({ kind: "markdown", value });

export function replaceWhole(old: string, text: string): lsp.TextEdit {
  const end = TextDocument.create("", "", 0, old).positionAt(old.length);
  return lsp.TextEdit.replace({ start: { line: 0, character: 0 }, end }, text);
}
