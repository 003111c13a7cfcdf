// One helper for each feature. In a source, `‸` is the cursor, and `«»` is around what is expected.

import { TextDocument } from "vscode-languageserver-textdocument";
import type * as lsp from "vscode-languageserver-types";
import { LanguageService } from "../src/index.ts";

/** A lone text is interfaces/main.lidl. */
export type Sources = string | Record<string, string>;

export const main = "interfaces/main.lidl";
const unmarked = (text: string) => text.replace(/[‸«»]/g, "");
const documentOf = (text: string) => TextDocument.create("", "", 0, text);
const recordOf = (sources: Sources) =>
  typeof sources === "string" ? { [main]: sources } : sources;

export function open(sources: Sources) {
  const marked = Object.entries(recordOf(sources));
  const files = new Map(marked.map(([path, text]) => [path, unmarked(text)]));
  const [path = main, text = ""] = marked.find(([, each]) => each.includes("‸")) ?? [];
  const offset = unmarked(text.slice(0, Math.max(text.indexOf("‸"), 0))).length;
  const position = documentOf(unmarked(text)).positionAt(offset);
  return { service: new LanguageService(files), files, path, position };
}

export function applied(files: ReadonlyMap<string, string>, { changes = {} }: lsp.WorkspaceEdit) {
  const edit = (path: string, text: string) =>
    TextDocument.applyEdits(documentOf(text), changes[path] ?? []);
  return new Map([...files].map(([path, text]) => [path, edit(path, text)]));
}

/** The sources without their cursor: what `definitions` and `references` should give. */
export function expected(sources: Sources, replacement = "«$1»") {
  const entries = Object.entries(recordOf(sources));
  return new Map(
    entries.map(([path, text]) => [path, text.replace("‸", "").replace(/«(.*?)»/g, replacement)]),
  );
}

function marking(files: Map<string, string>, locations: lsp.Location[]) {
  const changes: Record<string, lsp.TextEdit[]> = {};
  for (const { uri, range } of locations) {
    const newText = `«${documentOf(files.get(uri) ?? "").getText(range)}»`;
    changes[uri] = [...(changes[uri] ?? []), { range, newText }];
  }
  return applied(files, { changes });
}

export function definitions(sources: Sources) {
  const { service, files, path, position } = open(sources);
  return marking(files, service.definition(path, position));
}

export function references(sources: Sources, withDeclaration = true) {
  const { service, files, path, position } = open(sources);
  return marking(files, service.references(path, position, withDeclaration));
}

export function completions(sources: Sources): string[] {
  const { service, path, position } = open(sources);
  return service.completion(path, position).map(({ label }) => label);
}

/** The cursor's file, once the item is chosen. */
export function completed(sources: Sources, label: string) {
  const { service, files, path, position } = open(sources);
  const edit = service.completion(path, position).find((item) => item.label === label)?.textEdit;
  return applied(files, { changes: { [path]: edit && "range" in edit ? [edit] : [] } }).get(path);
}

export function hover(sources: Sources): string | undefined {
  const { service, path, position } = open(sources);
  return (service.hover(path, position)?.contents as lsp.MarkupContent | undefined)?.value;
}

/** The cursor's file, after each fix that its line is offered. */
export function fixed(sources: Sources) {
  const { service, files, path, position } = open(sources);
  const fixes = service.quickFixes(path, { start: position, end: position });
  return fixes.map(({ edit = {} }) => applied(files, edit).get(path));
}

export function renamed(sources: Sources, name: string) {
  const { service, files, path, position } = open(sources);
  return applied(files, service.rename(path, position, name).edit);
}

export function problems(files: ReadonlyMap<string, string>): string[] {
  return [...new LanguageService(files).diagnostics()].flatMap(([path, all]) =>
    all.map(({ range, code }) => `${path}:${range.start.line + 1} ${code}`),
  );
}
