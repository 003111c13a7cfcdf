// Answers, cut down to what the client said that it understands.

import * as lsp from "vscode-languageserver";

type Client = lsp.TextDocumentClientCapabilities;

const { CompletionItemKind: Item, SymbolKind: Shown } = lsp;

/** A client that lists no kinds knows only those of the protocol's first version. */
const firstItemKinds: Partial<Record<lsp.CompletionItemKind, lsp.CompletionItemKind>> = {
  [Item.Struct]: Item.Class,
  [Item.EnumMember]: Item.Value,
  [Item.TypeParameter]: Item.Class,
};
const firstSymbolKinds: Partial<Record<lsp.SymbolKind, lsp.SymbolKind>> = {
  [Shown.Struct]: Shown.Class,
  [Shown.EnumMember]: Shown.Constant,
  [Shown.TypeParameter]: Shown.Class,
  [Shown.Object]: Shown.Property,
  [Shown.Key]: Shown.Property,
};

/** Markdown reads well enough as it is, so only its label changes. */
function fitMarkup<Text>(text: Text, formats: lsp.MarkupKind[] | undefined) {
  if (!lsp.MarkupContent.is(text) || formats?.includes(text.kind)) return text;
  return { kind: lsp.MarkupKind.PlainText, value: text.value };
}

export function fitHover(hover: lsp.Hover | undefined, client: Client): lsp.Hover | undefined {
  return hover && { ...hover, contents: fitMarkup(hover.contents, client.hover?.contentFormat) };
}

export function fitCompletions(items: lsp.CompletionItem[], client: Client): lsp.CompletionItem[] {
  const { completionItem, completionItemKind } = client.completion ?? {};
  const kinds = completionItemKind?.valueSet ? {} : firstItemKinds;
  return (completionItem?.snippetSupport ? items : items.flatMap(withoutSnippet)).map((item) => ({
    ...item,
    kind: item.kind && (kinds[item.kind] ?? item.kind),
    documentation: fitMarkup(item.documentation, completionItem?.documentationFormat),
  }));
}

function withoutSnippet(item: lsp.CompletionItem): lsp.CompletionItem[] {
  const { insertTextFormat, insertText: _, textEdit, ...rest } = item;
  if (insertTextFormat !== lsp.InsertTextFormat.Snippet) return [item];
  if (item.kind === Item.Snippet) return [];
  return [{ ...rest, textEdit: textEdit && { ...textEdit, newText: item.label } }];
}

export function fitOutline(
  outline: lsp.DocumentSymbol[],
  uri: string,
  { documentSymbol }: Client,
): lsp.DocumentSymbol[] | lsp.SymbolInformation[] {
  const kinds = documentSymbol?.symbolKind?.valueSet ? {} : firstSymbolKinds;
  const fit = (symbol: lsp.DocumentSymbol): lsp.DocumentSymbol => ({
    ...symbol,
    kind: kinds[symbol.kind] ?? symbol.kind,
    children: symbol.children?.map(fit),
  });
  const tree = outline.map(fit);
  return documentSymbol?.hierarchicalDocumentSymbolSupport ? tree : flatten(tree, uri);
}

function flatten(
  symbols: lsp.DocumentSymbol[],
  uri: string,
  containerName?: string,
): lsp.SymbolInformation[] {
  return symbols.flatMap(({ name, kind, range, children = [] }) => [
    { name, kind, location: { uri, range }, containerName },
    ...flatten(children, uri, name),
  ]);
}
