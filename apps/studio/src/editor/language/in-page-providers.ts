// Gives Monaco what it shows by itself of lidl and YAML. The commands are in code-actions.ts.

import * as lsp from "vscode-languageserver-types";
import { isReadOnly } from "../../project/project.ts";
import { pathOf } from "../models.ts";
import { monaco } from "../monaco.ts";
import { applyFix } from "./code-actions.ts";
import { language, locationOf, toProtocol } from "./in-page.ts";
import { linkTo, markdown, positionOf } from "./providers.ts";

const { languages } = monaco;
const served = ["lidl", "yaml"];
const fixCommand = "ambience.applyFix";

const rangeOf = ({ start, end }: lsp.Range) =>
  new monaco.Range(start.line + 1, start.character + 1, end.line + 1, end.character + 1);

const placeOf = (model: monaco.editor.ITextModel, position: monaco.IPosition) =>
  [pathOf(model.uri), toProtocol(positionOf(position))] as const;

const textOf = (content: unknown) => (lsp.MarkupContent.is(content) ? content.value : "");

/** Monaco and the protocol have the same names for these, and other numbers. */
const icons = new Map<number | undefined, monaco.languages.CompletionItemKind>(
  Object.entries(lsp.CompletionItemKind).map(([name, kind]) => [
    kind,
    languages.CompletionItemKind[name as keyof typeof lsp.CompletionItemKind],
  ]),
);

function suggestionOf(item: lsp.CompletionItem): monaco.languages.CompletionItem[] {
  const { label, detail, documentation, sortText, textEdit } = item;
  if (!lsp.TextEdit.is(textEdit)) return [];
  const isSnippet = item.insertTextFormat === lsp.InsertTextFormat.Snippet;
  const wantsValue = textEdit.newText.endsWith(": ");
  const suggestion = {
    label: { label, description: detail === label ? undefined : detail },
    kind: icons.get(item.kind) ?? languages.CompletionItemKind.Text,
    documentation: documentation && markdown(textOf(documentation)),
    sortText,
    range: rangeOf(textEdit.range),
    insertText: textEdit.newText,
    insertTextRules: isSnippet ? languages.CompletionItemInsertTextRule.InsertAsSnippet : undefined,
    command: wantsValue ? { id: "ambience.suggestQuietly", title: "" } : undefined,
  };
  return [suggestion];
}

/** Beside a name's first letter, a sign opens the list if the line up to it matches `opening`. */
function registerCompletion(id: string, opening: RegExp): void {
  languages.registerCompletionItemProvider(id, {
    triggerCharacters: [...' :<"/[.'],
    provideCompletionItems(model, position, { triggerKind }) {
      const before = model.getLineContent(position.lineNumber).slice(0, position.column - 1);
      const isWanted =
        triggerKind !== languages.CompletionTriggerKind.TriggerCharacter || opening.test(before);
      const items = isWanted ? language().completion(...placeOf(model, position)) : [];
      return { suggestions: items.flatMap(suggestionOf) };
    },
  });
}

registerCompletion("lidl", /(::|: |-> |<|import\s*"([^"]*\/)?)$/);
registerCompletion("yaml", /(::|[-:,{] |[[<.])$/);

// `{ auto: true }` keeps "No suggestions" away from a key whose value is free.
monaco.editor.registerCommand("ambience.suggestQuietly", () => {
  const editor = monaco.editor.getEditors().find((each) => each.hasTextFocus());
  editor?.trigger("completion", "editor.action.triggerSuggest", { auto: true });
});

languages.registerHoverProvider(served, {
  provideHover(model, position) {
    const { contents, range } = language().hover(...placeOf(model, position)) ?? {};
    if (!contents) return undefined;
    return { contents: [markdown(textOf(contents))], range: range && rangeOf(range) };
  },
});

languages.registerDefinitionProvider(served, {
  async provideDefinition(model, position) {
    const locations = language().definition(...placeOf(model, position));
    return (await Promise.all(locations.map(locationOf).map(linkTo))).flat();
  },
});

// Monaco would apply an edit file by file, and only to files that it has open.
monaco.editor.registerCommand(fixCommand, (_, fix: lsp.CodeAction) => applyFix(fix));

languages.registerCodeActionProvider([...served, "cpp"], {
  provideCodeActions(model, range) {
    const [path, start] = placeOf(model, range.getStartPosition());
    const [, end] = placeOf(model, range.getEndPosition());
    if (isReadOnly()) return undefined;
    const fixes = language().quickFixes(path, { start, end });
    const actions = fixes.map((fix) => ({
      title: fix.title.replaceAll("`", ""),
      kind: fix.kind,
      command: { id: fixCommand, title: fix.title, arguments: [fix] },
    }));
    return { actions, dispose() {} };
  },
});
