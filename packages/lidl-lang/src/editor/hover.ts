import type { Declaration } from "../check/scopes.ts";
import { layoutOf, rootOf, slotOf } from "../layout.ts";
import { typeName } from "../names.ts";
import { resultFields } from "../parts.ts";
import type { Field, Procedure, Type } from "../types.ts";
import { builtinDocs } from "./builtin-docs.ts";
import { bytes, describeLayout, describeSize } from "./layout-table.ts";
import { parametersOf, spellField, spellHeading, spellSignature } from "./spelling.ts";
import type { Definition, Occurrence, Symbols } from "./symbols.ts";

/** Markdown: how it is declared, its doc comment, and its bytes. */
export function hoverOf({ definition, use }: Occurrence): string {
  const { symbols, kind, syntax, name } = definition;
  const used = use && symbols.resolve(use.syntax, use.namespace);
  const doc = kind === "built-in type" ? builtinDocs.get(name)?.summary : syntax?.doc;
  return [
    `\`\`\`lidl\n${headingOf(definition, used)}\n\`\`\``,
    doc && asText(doc),
    used ? describeLayout(used) : factsOf(definition),
  ]
    .filter(Boolean)
    .join("\n\n");
}

/** A comment keeps its `code`, but cannot hold HTML, a link or a picture. */
export function asText(doc: string): string {
  return doc.replace(/`[^`\n]+`|[\\<[`~]/g, (found) => (found.length > 1 ? found : `\\${found}`));
}

function headingOf({ id, kind, name, declaration, syntax }: Definition, used?: Type): string {
  if (kind === "namespace") return `namespace ${id.slice(0, -2)}`;
  if (kind === "built-in type") return builtinDocs.get(name)?.form ?? name;
  if (used && (kind === "implicit type" || "arguments" in used)) {
    return `${used.kind} ${typeName(used)}`;
  }
  if (!syntax || !declaration) return id;
  if (syntax === declaration.syntax) return spellHeading(declaration.syntax, id);
  if ("type" in syntax) return spellField(syntax);
  return kind === "procedure" && "parameters" in syntax ? name + spellSignature(syntax) : name;
}

function factsOf({ id, kind, name, declaration, symbols }: Definition): string | undefined {
  if (!declaration || kind === "implicit type") return undefined;
  const owner = `\`${declaration.name}\``;
  if (kind === "type parameter") return `A type parameter of ${owner}`;
  if (declaration.syntax.kind === "service") {
    const procedures = symbols.interfaceOf(declaration)?.procedures;
    if (kind === "service") return procedures && listProcedures(procedures);
    const procedure = procedures?.find((each) => each.name === id.split(".")[1]);
    if (!procedure) return undefined;
    if (kind === "procedure") return describeMessages(procedure);
    return describeSlot(rootOf(procedure.parameters), name, `the request of \`${procedure.name}\``);
  }
  if (parametersOf(declaration.syntax).length > 0) {
    return `The layout of ${owner} depends on its arguments: point at a use of it.`;
  }
  const type = typeOf(declaration, symbols);
  if (!type) return undefined;
  if (id === declaration.name) return describeLayout(type);
  if (type.kind !== "enum") return "fields" in type ? describeSlot(type, name, owner) : undefined;
  return `Value ${type.members.find((each) => each.name === name)?.value} of ${owner}`;
}

function typeOf({ syntax: { name }, namespace }: Declaration, symbols: Symbols) {
  const use = { path: [name.text], segments: [name], arguments: [], at: name.at };
  return symbols.resolve(use, namespace);
}

function describeSlot(record: Type & { fields: Field[] }, name: string, owner: string) {
  const index = record.fields.findIndex((field) => field.name === name);
  const field = record.fields[index];
  if (!field) return undefined;
  const { size, align, reference } = slotOf(field.type);
  const tag = record.kind === "union" ? `Tag ${index}. ` : "";
  const place = `${tag}Offset ${layoutOf(record).offsets[index]} in ${owner}`;
  const slot = `${place}, size ${bytes(size)}, alignment ${align}`;
  return reference ? `${slot}: a pointer to the value\n\n${describeSize(field.type)}` : slot;
}

function describeMessages(procedure: Procedure): string {
  const { parameters, result } = procedure;
  const request = parameters.length > 0 ? describeLayout(rootOf(parameters)) : "No arguments";
  const reply =
    result.kind === "void" ? "No result" : describeLayout(rootOf(resultFields(procedure)));
  return `**Request.** ${request}\n\n**Reply.** ${reply}`;
}

function listProcedures(procedures: Procedure[]): string {
  const names = procedures.map(({ name }) => `\`${name}\``);
  return names.length > 0 ? `Procedures: ${names.join(", ")}` : "No procedures";
}
