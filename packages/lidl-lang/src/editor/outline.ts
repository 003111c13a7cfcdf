import type { Location } from "../diagnostic.ts";
import type * as tree from "../syntax/tree.ts";
import { spanning } from "./places.ts";
import { angled, parametersOf, spellSignature, spellType } from "./spelling.ts";
import type { SymbolKind } from "./symbols.ts";

export interface OutlineItem {
  name: tree.Word;
  kind: SymbolKind;
  at: Location;
  detail?: string;
  children?: OutlineItem[];
}

/** A file has one namespace, so it stands beside the declarations, saving a level. */
export function outlineOf({ namespace, namespaceWords, declarations }: tree.FileSyntax) {
  const items = declarations.map(declarationItem);
  const [first, last] = [namespaceWords[0], namespaceWords.at(-1)];
  if (!first || !last) return items;
  const at = spanning(first.at, last.at);
  const name = { text: namespace.join("::"), at };
  return [{ name, kind: "namespace", at } satisfies OutlineItem, ...items];
}

function declarationItem(syntax: tree.DeclarationSyntax): OutlineItem {
  const { kind, name, at, base } = syntax;
  if (kind === "broken") return { name, at, kind: "struct" };
  const detail = `${kind}${angled(parametersOf(syntax))}${base ? ` : ${spellType(base)}` : ""}`;
  return { name, at, kind, detail, children: membersOf(syntax) };
}

function membersOf(syntax: tree.DeclarationSyntax): OutlineItem[] {
  const item = ({ name, at }: tree.Named, kind: SymbolKind, detail?: string) => {
    return { name, at, kind, detail };
  };
  switch (syntax.kind) {
    case "enum":
      return syntax.members.map((each) => item(each, "member", each.value?.text));
    case "service":
      return syntax.procedures.map((each) => item(each, "procedure", spellSignature(each)));
    case "broken":
      return [];
    default: {
      const kind = syntax.kind === "union" ? "variant" : "field";
      return syntax.fields.map((each) => item(each, kind, spellType(each.type)));
    }
  }
}
