import type { Diagnostic } from "../diagnostic.ts";
import { limits } from "../limits.ts";
import { memoize } from "../memoize.ts";
import { Problems } from "../problems.ts";
import { parseFile, parseTypeSyntax } from "../syntax/parse.ts";
import type { Interface, Type } from "../types.ts";
import { checkImport, normalizePath } from "./imports.ts";
import { measure } from "./measure.ts";
import { Resolver } from "./resolver.ts";
import { type Declaration, Scopes } from "./scopes.ts";

/** Plain data that survives JSON. */
export interface Schema {
  /** Those without errors, by file name and then in the order written. */
  interfaces: Interface[];
  /** For `parseType`. Their form is private to this package. */
  declarations: Declaration[];
}

/** Checks files, given by path, as one schema. What has no error stays usable. */
export function checkLidl(
  files: ReadonlyMap<string, string>,
  { searchPaths = [] }: { searchPaths?: string[] } = {},
): { schema: Schema; diagnostics: Diagnostic[] } {
  const problems = new Problems();
  const paths = new Set([...files.keys()].map(normalizePath));
  const written = [...files.keys()].sort().flatMap((file) => {
    const { namespace, imports, declarations } = parseFile(file, files.get(file) ?? "", problems);
    for (const imported of imports) checkImport(imported, paths, searchPaths, problems);
    const prefix = `${namespace.join("::")}::`;
    return declarations.map((syntax) => ({ name: prefix + syntax.name.text, namespace, syntax }));
  });
  const excess = written[limits.declarations];
  if (excess !== undefined) {
    const message = `there are more than ${limits.declarations} declarations in all`;
    problems.add(excess.syntax.name.at, "schema-too-large", message, "remove the unused ones");
  }

  const scopes = new Scopes(excess === undefined ? written : [], problems);
  const interfaces = checkDeclarations(scopes, problems);
  return {
    schema: { interfaces, declarations: scopes.declarations },
    diagnostics: problems.list(),
  };
}

function checkDeclarations(scopes: Scopes, problems: Problems): Interface[] {
  const resolver = new Resolver(scopes, problems);
  const interfaces: Interface[] = [];
  let parts = 0;
  for (const declaration of scopes.declarations) {
    const service = resolver.check(declaration);
    if (service === undefined) continue;
    parts += countParts(service);
    if (parts > limits.schemaParts) {
      const message = `the services expand to more than ${limits.schemaParts} parts in all`;
      problems.add(declaration.syntax.name.at, "schema-too-large", message, "use smaller types");
      break;
    }
    interfaces.push(service);
  }
  return interfaces;
}

function countParts({ procedures }: Interface): number {
  return procedures
    .flatMap(({ parameters, result }) => [...parameters.map(({ type }) => type), result])
    .reduce((sum, type) => sum + measure(type).parts, 0);
}

/** Every sound struct, union and enum, but for generics: they are types only with arguments. */
export function declaredTypes(schema: Schema): Type[] {
  const problems = new Problems();
  const resolver = new Resolver(new Scopes(schema.declarations, problems), problems);
  return schema.declarations.flatMap((declaration) => resolver.declared(declaration) ?? []);
}

/** `name` is qualified, unless its file has no namespace. */
export function findInterface(schema: Schema, name: string): Interface | undefined {
  const byName = interfacesOf(schema);
  return byName.get(name) ?? byName.get(`module::${name}`);
}

const interfacesOf = memoize(
  ({ interfaces }: Schema) => new Map(interfaces.map((each) => [each.name, each])),
);

/** Made once, since a project may ask for thousands of types. What they report is lost. */
const silentScopesOf = memoize(
  ({ declarations }: Schema) => new Scopes(declarations, new Problems()),
);

/** Reads a type such as `vector<greenhouse::reading>`, as a file with no namespace would. */
export function parseType(schema: Schema, text: string): { type: Type } | { error: string } {
  const problems = new Problems();
  const syntax = parseTypeSyntax(text, problems);
  const resolveIn = (scopes: Scopes) =>
    syntax && new Resolver(scopes, problems).resolve(syntax, ["module"]);
  const type =
    resolveIn(silentScopesOf(schema)) ?? resolveIn(new Scopes(schema.declarations, problems));
  if (type !== undefined) return { type };
  // A problem inside a declaration has been reported by `checkLidl`, where it belongs.
  const problem = problems.list().find(({ file }) => file === "");
  if (problem === undefined) return { error: `the definition of \`${text}\` has errors` };
  return { error: `${problem.message}; ${problem.hint}` };
}
