// Gives Monaco the features of a language service. Nothing here is particular to C++ or the server.

import type { Location, Position } from "@ambience/lidl-lang";
import type { CompletionKind, LanguageAnswers } from "@ambience/studio-api";
import { modelOf, pathOf } from "../models.ts";
import { monaco } from "../monaco.ts";
import { jumpTo } from "../navigation.ts";
import { loadReference } from "../references/texts.ts";

type Feature = "completions" | "hover" | "definitions" | "signatures";

export interface LanguageService {
  /** What opens the completions when it is typed, beside a name's first letter. */
  triggers: string[];
  answer<Kind extends Feature>(
    kind: Kind,
    path: string,
    position: Position,
  ): Promise<LanguageAnswers[Kind] | null | undefined>;
}

const { languages } = monaco;
const { CompletionItemKind: Icon } = languages;
const icons: Record<CompletionKind, monaco.languages.CompletionItemKind> = {
  function: Icon.Function,
  field: Icon.Field,
  variable: Icon.Variable,
  type: Icon.Class,
  module: Icon.Module,
  constant: Icon.Constant,
  keyword: Icon.Keyword,
  file: Icon.File,
  text: Icon.Text,
};

const showSignatures = { id: "editor.action.triggerParameterHints", title: "" };

export const positionOf = ({ lineNumber, column }: monaco.IPosition) => ({
  line: lineNumber,
  column,
});
const rangeOf = (start: Position, end: Position) =>
  new monaco.Range(start.line, start.column, end.line, end.column);

/** Comments are users' text. Monaco shows no HTML in it, but would fetch its pictures. */
export const markdown = (text = "") => ({ value: text.replaceAll("![", "!\u200b[") });

/** Monaco previews a definition from its model, so that must exist. */
export async function linkTo({ file, start, end }: Location): Promise<monaco.languages.Location[]> {
  return (await loadReference(file))
    ? [{ uri: modelOf(file).uri, range: rangeOf(start, end) }]
    : [];
}

export function registerLanguageService(language: string, service: LanguageService): void {
  const answer = <Kind extends Feature>(
    kind: Kind,
    model: monaco.editor.ITextModel,
    position: monaco.IPosition,
  ) => service.answer(kind, pathOf(model.uri), positionOf(position));

  languages.registerCompletionItemProvider(language, {
    triggerCharacters: service.triggers.map((trigger) => trigger.slice(-1)),
    async provideCompletionItems(model, position, { triggerKind }) {
      const before = model.getLineContent(position.lineNumber).slice(0, position.column - 1);
      const isWanted =
        triggerKind !== languages.CompletionTriggerKind.TriggerCharacter ||
        service.triggers.some((trigger) => before.endsWith(trigger));
      const list = isWanted && (await answer("completions", model, position));
      if (!list) return undefined;
      const suggestions = list.items.map((item) => ({
        kind: icons[item.kind],
        label: { label: item.label, detail: item.parameters, description: item.type },
        documentation: item.documentation && markdown(item.documentation),
        insertText: item.snippet,
        insertTextRules: languages.CompletionItemInsertTextRule.InsertAsSnippet,
        range: rangeOf(item.start, positionOf(position)),
        filterText: item.filterText,
        sortText: item.sortText,
        command: item.snippet.includes("($") ? showSignatures : undefined,
      }));
      return { suggestions, incomplete: list.isPartial };
    },
  });

  languages.registerHoverProvider(language, {
    async provideHover(model, position) {
      const text = await answer("hover", model, position);
      return text ? { contents: [markdown(text)] } : undefined;
    },
  });

  languages.registerDefinitionProvider(language, {
    async provideDefinition(model, position) {
      const locations = (await answer("definitions", model, position)) ?? [];
      return (await Promise.all(locations.map(linkTo))).flat();
    },
  });

  languages.registerSignatureHelpProvider(language, {
    signatureHelpTriggerCharacters: ["(", ","],
    async provideSignatureHelp(model, position) {
      const help = await answer("signatures", model, position);
      if (!help) return undefined;
      const signatures = help.items.map(({ label, documentation, parameters }) => ({
        label,
        documentation: documentation && markdown(documentation),
        parameters: parameters.map((offsets) => ({ label: offsets })),
      }));
      const { active: activeSignature, activeParameter } = help;
      return { value: { signatures, activeSignature, activeParameter }, dispose() {} };
    },
  });
}

monaco.editor.registerEditorOpener({
  openCodeEditor(source, target, place) {
    const [from, cursor] = [source.getModel()?.uri, source.getPosition()];
    const start = monaco.Range.isIRange(place) ? monaco.Range.getStartPosition(place) : place;
    const origin = from && cursor ? { path: pathOf(from), at: positionOf(cursor) } : undefined;
    jumpTo({ path: pathOf(target), at: start && positionOf(start) }, origin);
    return true;
  },
});
