// biome-ignore-all lint/suspicious/noTemplateCurlyInString: snippets have the protocol's syntax.

import { implicitMembers } from "../check/resolver.ts";
import type { Declaration } from "../check/scopes.ts";
import type { Location, Position } from "../diagnostic.ts";
import { limits } from "../limits.ts";
import { integerRanges } from "../scalars.ts";
import { declarationKeywords } from "../syntax/tokens.ts";
import { builtinDocs } from "./builtin-docs.ts";
import { type Expectation, expectationAt } from "./cursor.ts";
import { asText } from "./hover.ts";
import { importPaths } from "./import-paths.ts";
import { parametersOf, spellHeading } from "./spelling.ts";
import type { SymbolKind, Symbols } from "./symbols.ts";

export interface Suggestion {
  label: string;
  kind: SymbolKind | "keyword" | "snippet" | "file";
  detail?: string;
  /** Markdown. */
  doc?: string;
  /** What to insert, if not the label. */
  snippet?: string;
}

const templates: Record<string, string> = {
  namespace: "namespace ${1:name};",
  import: 'import "$1";',
  struct: "struct ${1:Name} {\n\t${2:field}: ${3:u32};\n}",
  union: "union ${1:Name} {\n\t${2:variant}: ${3:u32};\n}",
  enum: "enum ${1:Name} {\n\t${2:first},\n\t${3:second},\n}",
  service: "service ${1:name} {\n\t${2:procedure}($3) -> ${4:bool};\n}",
  field: "${1:name}: ${2:u32};",
  procedure: "${1:name}($2) -> ${3:bool};",
};

/** Best first. `importable` lists the files that an import could name. */
export function completionsAt(
  symbols: Symbols,
  file: string,
  position: Position,
  importable: () => Iterable<string>,
): { replaces: Location; suggestions: Suggestion[] } | undefined {
  const text = symbols.files.get(file) ?? "";
  const expectation = text.length <= limits.fileLength && expectationAt(text, position);
  if (!expectation) return undefined;
  const { typed } = expectation;
  const start = { ...position, column: position.column - typed.length };
  const suggestions =
    expectation.wants === "import"
      ? imports(symbols, file, importable(), typed, expectation.isQuoted)
      : suggest(expectation, symbols, file);
  // Of two with one spelling, the first hides the other.
  const seen = new Set<string>();
  const visible = suggestions.filter(({ label }) => !seen.has(label) && seen.add(label));
  return { replaces: { file, start, end: position }, suggestions: visible };
}

function suggest(expectation: Expectation, symbols: Symbols, file: string): Suggestion[] {
  switch (expectation.wants) {
    case "item": {
      const words = [
        ...(expectation.isFirst ? ["namespace"] : []),
        ...(expectation.followsDeclaration ? [] : ["import"]),
        ...declarationKeywords,
      ];
      return words.flatMap((label) => [{ label, kind: "keyword" }, template(label)]);
    }
    case "field":
    case "procedure":
      return [template(expectation.wants)];
    case "integer":
      return Object.keys(integerRanges).map(builtin);
    case "namespace": {
      const others = [...symbols.syntax].filter(([other]) => other !== file);
      const paths = others.map(([, syntax]) => syntax.namespaceWords.map(({ text }) => text));
      return paths.flatMap((path) => namespaceAfter(expectation.qualifier, path));
    }
    case "import":
      return [];
    default:
      return names(expectation, symbols, symbols.syntax.get(file)?.namespace ?? []);
  }
}

function template(name: string): Suggestion {
  return { label: `${name} …`, kind: "snippet", snippet: templates[name] };
}

function builtin(label: string): Suggestion {
  const { form = label, summary } = builtinDocs.get(label) ?? {};
  const parameters = /<(.*)>/.exec(form)?.[1]?.split(", ") ?? [];
  const snippet = withArguments(label, parameters);
  return { label, kind: "built-in type", detail: form, doc: summary, snippet };
}

function withArguments(label: string, parameters: string[]): string | undefined {
  const blanks = parameters.map((name, index) => `\${${index + 1}:${name}}`);
  return blanks.length > 0 ? `${label}<${blanks.join(", ")}>` : undefined;
}

function namespaceAfter(qualifier: string[], path: string[]): Suggestion[] {
  const label = path[qualifier.length];
  const follows = label !== undefined && qualifier.every((each, index) => each === path[index]);
  return follows ? [{ label, kind: "namespace" }] : [];
}

function names(
  { wants, qualifier, owner, parameters }: Extract<Expectation, { parameters: string[] }>,
  symbols: Symbols,
  namespace: string[],
): Suggestion[] {
  const { scopes } = symbols;
  const own = [...namespace, owner].join("::");
  const fitting = scopes.declarations.filter(
    ({ name, syntax }) => name !== own && (syntax.kind === "service") === (wants === "service"),
  );
  const reached = fitting.flatMap((declaration) => {
    const rest = restOfPath(declaration, qualifier, (path) => scopes.find(path, namespace)?.found);
    return rest ? [{ declaration, rest }] : [];
  });
  const [near, far] = [
    reached.filter(({ rest }) => rest.length === 1),
    reached.filter(({ rest }) => rest.length > 1),
  ];
  const spelt = ({ declaration, rest }: (typeof reached)[number]) =>
    declared(rest.join("::"), declaration);
  const beyond = [...far.flatMap(({ rest }) => namespaceAfter([], rest)), ...far.map(spelt)];
  if (wants === "service") return [...near.map(spelt), ...beyond];
  if (qualifier.length > 0) {
    return [...implicitTypes(scopes.find(qualifier, namespace)), ...near.map(spelt), ...beyond];
  }
  const builtins = [...builtinDocs.keys()].filter((name) => name !== "void" || wants === "result");
  return [
    ...parameters.map((label): Suggestion => ({ label, kind: "type parameter" })),
    ...near.map(spelt),
    ...builtins.map(builtin),
    ...beyond,
  ];
}

/** The fewest segments that, after `qualifier`, lead to the declaration. */
function restOfPath(
  declaration: Declaration,
  qualifier: string[],
  find: (path: string[]) => Declaration | undefined,
): string[] | undefined {
  const whole = declaration.name.split("::");
  if (qualifier.length > 0 && find(qualifier)) return undefined;
  for (let length = 1; length <= whole.length; length++) {
    const rest = whole.slice(-length);
    if (find([...qualifier, ...rest]) === declaration) return rest;
  }
  return undefined;
}

function declared(label: string, { name, syntax }: Declaration): Suggestion {
  return {
    label,
    kind: syntax.kind === "broken" ? "struct" : syntax.kind,
    detail: spellHeading(syntax, name),
    doc: syntax.doc && asText(syntax.doc),
    snippet: withArguments(label, parametersOf(syntax)),
  };
}

function implicitTypes(match?: { found: Declaration; members: string[] }): Suggestion[] {
  if (!match) return [];
  return (implicitMembers[match.found.syntax.kind] ?? [])
    .flatMap((member) => namespaceAfter(match.members, member.split("::")))
    .map(({ label }) => ({ label, kind: "implicit type" }));
}

function imports(
  { searchPaths }: Symbols,
  file: string,
  importable: Iterable<string>,
  typed: string,
  isQuoted: boolean,
): Suggestion[] {
  return [...importable]
    .filter((other) => other !== file)
    .sort()
    .map((other) => {
      const { relative, searched } = importPaths(file, other, searchPaths);
      const path = typed.startsWith(".") ? relative : (searched ?? relative);
      return { label: isQuoted ? path : `"${path}"`, kind: "file" };
    });
}
