import type { ProjectFiles } from "@ambience/manifest-model";
import { type Entry, findEntry, Reader, type YamlNode } from "@ambience/manifest-model/yaml";
import { TextDocument } from "vscode-languageserver-textdocument";
import * as lsp from "vscode-languageserver-types";
import { isYaml } from "./documents.ts";

/** The one that an entry has says most about it. */
const tellingKeys = ["kind", "platform", "service", "node", "implements", "via", "type"];

function summaryOf(value: YamlNode): string | undefined {
  if (value.kind === "scalar") return value.text.split("\n", 1)[0];
  const telling = tellingKeys.map((key) => findEntry(value, key)).find(Boolean);
  return telling && summaryOf(telling.value);
}

/** The top keys, and under each its entries, or its steps by their first key. */
export function yamlOutline(files: ProjectFiles, path: string): lsp.DocumentSymbol[] {
  const text = files.get(path);
  const root = text !== undefined && isYaml(path) && new Reader(path, text).root;
  if (!root) return [];
  const document = TextDocument.create(path, "yaml", 0, text);
  const rangeOf = (start: number, end: number) =>
    lsp.Range.create(document.positionAt(start), document.positionAt(end));
  const symbol = ({ key, value }: Entry, end = value.end): lsp.DocumentSymbol => ({
    name: key.text.trim() || '""',
    detail: summaryOf(value),
    kind: value.kind === "scalar" ? lsp.SymbolKind.Property : lsp.SymbolKind.Object,
    range: rangeOf(key.start, Math.max(key.end, end)),
    selectionRange: rangeOf(key.start, key.end),
  });
  const entriesOf = (node: YamlNode) => (node.kind === "map" && !node.aliasOf ? node.own : []);
  const childrenOf = (node: YamlNode) =>
    node.kind === "list" && !node.aliasOf
      ? node.items.flatMap((item) =>
          entriesOf(item)
            .slice(0, 1)
            .map((it) => symbol(it, item.end)),
        )
      : entriesOf(node).map((entry) => symbol(entry));
  return entriesOf(root.value).map((entry) => {
    const children = childrenOf(entry.value);
    return children.length > 0 ? { ...symbol(entry), detail: undefined, children } : symbol(entry);
  });
}
