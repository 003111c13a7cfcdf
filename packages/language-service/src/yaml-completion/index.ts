// Completion and hover in a project's YAML, from its schemas and its own names.

import type { ProjectFiles } from "@ambience/manifest-model";
import { schemaFor } from "@ambience/manifest-model/schemas";
import { TextDocument } from "vscode-languageserver-textdocument";
import * as lsp from "vscode-languageserver-types";
import { markdown } from "../documents.ts";
import { type Candidate, candidatesAt } from "./candidates.ts";
import { type Cursor, cursorAt } from "./cursor.ts";

function lookAt(files: ProjectFiles, path: string, position: lsp.Position) {
  const [schema, text] = [schemaFor(path), files.get(path)];
  if (!schema || text === undefined) return undefined;
  const document = TextDocument.create(path, "yaml", 0, text);
  const cursor = cursorAt(text, document.offsetAt(position));
  if (!cursor) return undefined;
  const range = { start: document.positionAt(cursor.start), end: document.positionAt(cursor.end) };
  const word = text.slice(cursor.start, cursor.end);
  return { cursor, range, word, candidates: candidatesAt(schema, files, path, cursor) };
}

function textFor({ name, key }: Candidate, cursor: Cursor): string {
  if (!key || cursor.hasColon) return cursor.lacksDash ? `- ${name}` : name;
  const space = key.opensBlock && !cursor.isInFlow ? "" : " ";
  return `${key.lacksDash ? "- " : ""}${name}:${space}`;
}

export function yamlCompletion(
  files: ProjectFiles,
  path: string,
  position: lsp.Position,
): lsp.CompletionItem[] {
  const found = lookAt(files, path, position);
  if (!found) return [];
  const distinct = new Map<string, Candidate>();
  for (const each of found.candidates) if (!distinct.has(each.name)) distinct.set(each.name, each);
  return [...distinct.values()].map((candidate, index) => ({
    label: candidate.name,
    kind: candidate.key ? lsp.CompletionItemKind.Property : lsp.CompletionItemKind.EnumMember,
    detail: candidate.title,
    documentation: candidate.description && markdown(candidate.description),
    sortText: `${candidate.key?.isRequired ? 0 : 1}${String(index).padStart(6, "0")}`,
    textEdit: { range: found.range, newText: textFor(candidate, found.cursor) },
  }));
}

export function yamlHover(
  files: ProjectFiles,
  path: string,
  position: lsp.Position,
): lsp.Hover | undefined {
  const found = lookAt(files, path, position);
  const { name, title, description } = found?.candidates.find((it) => it.name === found.word) ?? {};
  if (!found || !(title || description)) return undefined;
  const head = title ? `**${name}** \`${title}\`` : `**${name}**`;
  return { range: found.range, contents: markdown([head, description ?? []].flat().join("\n\n")) };
}
