// Syntax on one line, for hovers, outlines and lists.

import type * as tree from "../syntax/tree.ts";

export function spellType({ path, arguments: given }: tree.TypeSyntax): string {
  const spelt = given.map((each) => ("path" in each ? spellType(each) : each.text));
  return path.join("::") + angled(spelt);
}

export const angled = (names: string[]) => (names.length > 0 ? `<${names.join(", ")}>` : "");

export const spellField = ({ name, type }: tree.FieldSyntax) => `${name.text}: ${spellType(type)}`;

/** What follows the procedure's name. */
export function spellSignature({ parameters, result }: tree.ProcedureSyntax): string {
  return `(${parameters.map(spellField).join(", ")})${result ? ` -> ${spellType(result)}` : ""}`;
}

export function parametersOf(syntax: tree.DeclarationSyntax): string[] {
  return "parameters" in syntax ? syntax.parameters.map(({ text }) => text) : [];
}

export function spellHeading(syntax: tree.DeclarationSyntax, name: string): string {
  if (syntax.kind === "broken") return name;
  const base = syntax.base ? ` : ${spellType(syntax.base)}` : "";
  return `${syntax.kind}${angled(parametersOf(syntax))} ${name}${base}`;
}
