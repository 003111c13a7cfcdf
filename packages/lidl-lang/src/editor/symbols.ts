// What every name in some lidl files stands for.

import { isBuiltin } from "../check/builtins.ts";
import { importCandidates, normalizePath, originalCandidates } from "../check/imports.ts";
import { implicitMembers, Resolver } from "../check/resolver.ts";
import { type Declaration, Scopes } from "../check/scopes.ts";
import type { Location } from "../diagnostic.ts";
import { limits } from "../limits.ts";
import { Problems } from "../problems.ts";
import { parseFile, parseTypeSyntax } from "../syntax/parse.ts";
import type * as tree from "../syntax/tree.ts";
import type { EnumType, Interface, RecordType, Type } from "../types.ts";

export type SymbolKind =
  | ("namespace" | "struct" | "union" | "enum" | "service" | "type parameter")
  | ("field" | "variant" | "member" | "procedure" | "parameter")
  | ("built-in type" | "implicit type");

/** Something with a name. Each has one object, so they compare with `===`. */
export interface Definition {
  /** Such as `a::`, `a::Pump`, `a::Pump.run`, `a::Pump.run.litres` or `a::Box<T>`. */
  id: string;
  kind: SymbolKind;
  name: string;
  symbols: Symbols;
  /** The one that it is, or is part of. */
  declaration?: Declaration;
  syntax?: tree.Named | tree.FieldSyntax | tree.ProcedureSyntax;
}

export interface Occurrence {
  at: Location;
  definition: Definition;
  declares?: true;
  /** The type that is written here, unless it depends on a type parameter. */
  use?: { syntax: tree.TypeSyntax; namespace: string[] };
}

interface Context {
  namespace: string[];
  parameters?: ReadonlyMap<string, Definition>;
}

export class Symbols {
  readonly files: ReadonlyMap<string, string>;
  readonly searchPaths: string[];
  readonly syntax = new Map<string, tree.FileSyntax>();
  readonly scopes: Scopes;
  readonly occurrences: Occurrence[] = [];
  readonly #definitions = new Map<string, Definition>();

  constructor(files: ReadonlyMap<string, string>, searchPaths: string[]) {
    this.files = files;
    this.searchPaths = searchPaths;
    const declarations = [...files.keys()].sort().flatMap((file) => {
      const syntax = parseFile(file, files.get(file) ?? "", new Problems());
      this.syntax.set(file, syntax);
      const { namespace } = syntax;
      for (const index of namespace.keys()) {
        const definition = this.#namespace(namespace.slice(0, index + 1));
        const word = syntax.namespaceWords[index];
        if (word) this.occurrences.push({ at: word.at, definition, declares: true });
      }
      return syntax.declarations.map((each) => {
        return { name: [...namespace, each.name.text].join("::"), namespace, syntax: each };
      });
    });
    const kept = declarations.slice(0, limits.declarations);
    this.scopes = new Scopes(kept, new Problems());
    // A name may be used above its declaration.
    for (const declaration of kept) this.#declare(declaration);
    for (const declaration of kept) this.#findUses(declaration);
  }

  get(id: string): Definition | undefined {
    return this.#definitions.get(id);
  }

  importedBy(path: tree.Word): string | undefined {
    const known = new Map([...this.files.keys()].map((file) => [normalizePath(file), file]));
    const candidates = [importCandidates, originalCandidates].flatMap((of) =>
      of(path, this.searchPaths),
    );
    return candidates.flatMap((each) => known.get(each) ?? [])[0];
  }

  /** Nothing if it has an error. Each call has a budget of its own. */
  resolve(syntax: tree.TypeSyntax, namespace: string[]): Type | undefined {
    return new Resolver(this.scopes, new Problems()).resolve(syntax, namespace);
  }

  interfaceOf(declaration: Declaration): Interface | undefined {
    return new Resolver(this.scopes, new Problems()).check(declaration);
  }

  /** In the text of one type, as it would be read in `namespace`. */
  occurrencesIn(text: string, namespace: string[]): Occurrence[] {
    const syntax = parseTypeSyntax(text, new Problems());
    return syntax ? this.#uses(syntax, { namespace }) : [];
  }

  /** It may be inherited. */
  procedureOf(service: string, name: string): Definition | undefined {
    let current = this.get(service)?.declaration;
    for (let depth = 0; current && depth <= limits.nesting; depth++) {
      const found = this.get(`${current.name}.${name}`);
      if (found) return found;
      const { base } = current.syntax;
      current = base && this.scopes.find(base.path, current.namespace)?.found;
    }
    return undefined;
  }

  parameterOf(procedure: Definition | undefined, name: string): Definition | undefined {
    return procedure && this.get(`${procedure.id}.${name}`);
  }

  /** An implicit type's members are named after variants, procedures or parameters. */
  memberOf(type: RecordType | EnumType, name: string): Definition | undefined {
    const owner = (type.impliedBy ?? type.name).replace(/<.*/, "");
    if (this.get(owner)?.kind !== "service") return this.get(`${owner}.${name}`);
    if (type.kind !== "struct") return this.procedureOf(owner, name);
    const procedure = /(\w+)_params$/.exec(type.name)?.[1];
    return procedure ? this.parameterOf(this.procedureOf(owner, procedure), name) : undefined;
  }

  #define(facts: Omit<Definition, "symbols">): Definition {
    const definition = this.get(facts.id) ?? { ...facts, symbols: this };
    this.#definitions.set(facts.id, definition);
    return definition;
  }

  #namespace(path: string[]): Definition {
    return this.#define({ id: `${path.join("::")}::`, kind: "namespace", name: path.at(-1) ?? "" });
  }

  #declare(declaration: Declaration): void {
    const { name: owner, syntax } = declaration;
    const declare = (id: string, kind: SymbolKind, named: tree.Named) => {
      const { text: name, at } = named.name;
      const definition = this.#define({ id, kind, name, declaration, syntax: named });
      this.occurrences.push({ at, definition, declares: true });
    };
    const members = (prefix: string, kind: SymbolKind, all: tree.Named[]) => {
      for (const member of all) declare(`${prefix}.${member.name.text}`, kind, member);
    };
    // Of a broken heading, not even the keyword is sure.
    declare(owner, syntax.kind === "broken" ? "struct" : syntax.kind, syntax);
    if (syntax.kind === "enum") members(owner, "member", syntax.members);
    if (syntax.kind === "service") {
      members(owner, "procedure", syntax.procedures);
      for (const { name, parameters } of syntax.procedures) {
        members(`${owner}.${name.text}`, "parameter", parameters);
      }
    }
    if (!("fields" in syntax)) return;
    members(owner, syntax.kind === "union" ? "variant" : "field", syntax.fields);
    for (const name of syntax.parameters) {
      declare(`${owner}<${name.text}>`, "type parameter", { name, at: name.at });
    }
  }

  #findUses({ name, namespace, syntax }: Declaration): void {
    const parameters = new Map<string, Definition>();
    for (const { text } of "fields" in syntax ? syntax.parameters : []) {
      const parameter = this.get(`${name}<${text}>`);
      if (parameter) parameters.set(text, parameter);
    }
    for (const type of typesIn(syntax)) {
      for (const use of this.#uses(type, { namespace, parameters })) this.occurrences.push(use);
    }
  }

  #uses(syntax: tree.TypeSyntax, context: Context): Occurrence[] {
    const meanings = this.#meanings(syntax.path, context);
    const inner = syntax.arguments.flatMap((each) =>
      "path" in each ? this.#uses(each, context) : [],
    );
    const isOpen = inner.some(({ definition }) => definition.kind === "type parameter");
    const use = { syntax, namespace: context.namespace };
    const own = syntax.segments.flatMap(({ at }, index): Occurrence[] => {
      const definition = meanings[index];
      if (!definition) return [];
      const isWhole = index === syntax.segments.length - 1 && definition.kind !== "type parameter";
      return [{ at, definition, ...(isWhole && !isOpen && { use }) }];
    });
    return [...own, ...inner];
  }

  /** Of each segment, in the checker's order of search. */
  #meanings(path: string[], { namespace, parameters }: Context): (Definition | undefined)[] {
    const written = path.join("::");
    if (parameters?.has(written)) return [parameters.get(written)];
    const match = this.scopes.find(path, namespace);
    if (match === undefined) {
      if (!isBuiltin(written) && written !== "void") return [];
      return [this.#define({ id: written, kind: "built-in type", name: written })];
    }
    const { found: declaration, members } = match;
    const omitted = declaration.namespace.length - (path.length - members.length - 1);
    const namespaces = declaration.namespace.map((_, index, all) =>
      this.#namespace(all.slice(0, index + 1)),
    );
    const implicit = members.map((name, index) => {
      const member = members.slice(0, index + 1).join("::");
      if (!implicitMembers[declaration.syntax.kind]?.includes(member)) return undefined;
      const id = `${declaration.name}::${member}`;
      return this.#define({ id, kind: "implicit type", name, declaration });
    });
    return [...namespaces.slice(omitted), this.get(declaration.name), ...implicit];
  }
}

function typesIn(syntax: tree.DeclarationSyntax): tree.TypeSyntax[] {
  const fields = "fields" in syntax ? syntax.fields : [];
  const procedures = syntax.kind === "service" ? syntax.procedures : [];
  return [
    syntax.base,
    ...fields.map(({ type }) => type),
    ...procedures.flatMap(({ parameters, result }) => [...parameters.map((p) => p.type), result]),
  ].filter((type) => type !== undefined);
}
