// What the commands do in lidl and YAML. Each edit is one step of the project's history.

import { manifestNameAt, RenameRefused } from "@ambience/language-service";
import { formatLidl } from "@ambience/lidl-lang";
import { formatYaml } from "@ambience/manifest-model";
import type * as lsp from "vscode-languageserver-types";
import { rename } from "../../project/actions.ts";
import { documents } from "../../project/project.ts";
import { ask, notify, openFile, useView } from "../../shell/view.ts";
import { atMost } from "../../wording.ts";
import { showReferences } from "../places/state.ts";
import { useCursor } from "./cursor.ts";
import {
  applyEdit,
  fromProtocol,
  isLidlOrYaml,
  language,
  locationOf,
  toProtocol,
} from "./in-page.ts";

const plain = (text: string) => text.replaceAll("`", "'");

function here(): [path: string, position: lsp.Position] {
  return [useView.getState().activeFile ?? "", toProtocol(useCursor.getState())];
}

export function findReferences(): void {
  const uses = language().references(...here());
  if (uses.length > 0) showReferences(uses.map(locationOf));
  else
    notify("Put the cursor on the name of a type, a procedure, a field or a part of the canvas.");
}

/** Answers why, if the engine refuses. */
function refusalOf(action: () => void): string | undefined {
  try {
    action();
    return undefined;
  } catch (error) {
    if (error instanceof RenameRefused) return plain(error.message);
    throw error;
  }
}

function askName(initial: string, about: string, onSubmit: (name: string) => string | undefined) {
  ask({ title: `Rename ${initial}`, about, label: "New name", initial, verb: "Rename", onSubmit });
}

function renameInLidl(path: string, position: lsp.Position, from: string, to: string): void {
  const { edit, note = "" } = language().rename(path, position, to);
  applyEdit(`rename ${from}`, edit);
  const others = Object.keys(edit.changes ?? {}).filter((each) => each !== path);
  const also = others.length > 0 ? `Also renamed in ${atMost(3, others).join(", ")}. ` : "";
  if (also || note) notify(plain(also + note).trim());
}

export function renameAtCursor(): void {
  const [path, position] = here();
  const text = documents.get(path).text;
  const refusal = refusalOf(() => {
    const from = language().prepareRename(path, position)?.placeholder;
    const what = manifestNameAt(language().files, path, position)?.what;
    if (what) {
      // As on the canvas, so that positions and a service's folder follow too.
      askName(what.name, "Every manifest and scenario follows.", (to) => rename(what, to));
    } else if (from) {
      askName(from, "Every use in lidl and YAML follows. C++ follows only a procedure.", (to) =>
        documents.get(path).text === text
          ? refusalOf(() => renameInLidl(path, position, from, to))
          : `${path} was changed elsewhere meanwhile. Start again.`,
      );
    } else notify("There is no name at the cursor that can be renamed.");
  });
  if (refusal) notify(refusal);
}

export function formatFile(): void {
  const [path] = here();
  const format = path.endsWith(".lidl") ? formatLidl : formatYaml;
  const formatted = format(path, documents.get(path).text ?? "");
  if ("text" in formatted) {
    documents.edit(`format ${path}`, [[path, formatted.text]]);
    return;
  }
  const [first] = formatted.diagnostics;
  notify(plain(`Mend line ${first?.start.line} before formatting: ${first?.message}.`));
}

/** Goes to what it adds to C++, which is there to be filled in. */
export function applyFix({ title, edit = {} }: Pick<lsp.CodeAction, "title" | "edit">): void {
  applyEdit(plain(title.charAt(0).toLowerCase() + title.slice(1)), edit);
  const [path, [first] = []] = Object.entries(edit.changes ?? {})[0] ?? [];
  if (!path || !first || isLidlOrYaml(path)) return;
  const { line, column } = fromProtocol(first.range.start);
  const blankLines = /^\n*/.exec(first.newText)?.[0].length ?? 0;
  openFile(path, { line: line + blankLines, column: blankLines > 0 ? 1 : column });
}
