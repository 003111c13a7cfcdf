import type { Location } from "../diagnostic.ts";
import { abbreviate, didYouMean, nearest } from "../names.ts";
import type { Problems } from "../problems.ts";
import { scalarSizes } from "../scalars.ts";
import type { DeclarationSyntax, Named, TypeSyntax, Word } from "../syntax/tree.ts";

export interface Declaration {
  /** Qualified. */
  name: string;
  namespace: string[];
  syntax: DeclarationSyntax;
}

/** How each built-in type other than a scalar is written. */
export const builtinForms = new Map([
  ["string", "string"],
  ["string_view", "string_view"],
  ["vector", "vector<T>"],
  ["span", "span<T>"],
  ["ptr", "ptr<T>"],
  ["optional", "optional<T>"],
  ["array", "array<T, N>"],
]);

const builtinNames = [...Object.keys(scalarSizes), ...builtinForms.keys()];

/** What people bring from other languages. */
const foreignNames = new Map([
  ["int", "i32"],
  ["float", "f32"],
  ["double", "f64"],
  ["boolean", "bool"],
  ["byte", "u8"],
  ["str", "string"],
  ["vec", "vector"],
  ["list", "vector"],
  ["Option", "optional"],
  ...[8, 16, 32, 64].flatMap((bits): [string, string][] => [
    [`int${bits}_t`, `i${bits}`],
    [`uint${bits}_t`, `u${bits}`],
  ]),
]);

/** The one tree of namespaces that all files share. */
export class Scopes {
  readonly #declarations = new Map<string, Declaration>();
  readonly #namespaces = new Set<string>();
  readonly #unknown = new Set<TypeSyntax>();
  readonly #problems: Problems;
  /** Each one searches every declaration. */
  #suggestionsLeft = 20;

  constructor(declarations: Declaration[], problems: Problems) {
    this.#problems = problems;
    for (const namespace of new Set(declarations.map(({ namespace }) => namespace))) {
      for (const prefix of prefixesOf(namespace)) this.#namespaces.add(prefix);
    }
    for (const declaration of declarations) this.#declare(declaration);
  }

  get declarations(): Declaration[] {
    return [...this.#declarations.values()];
  }

  /**
   * Seeks the first segment from `namespace` outwards, and the others only inside that. `members`
   * is what is left of the path after a declaration, such as `alternatives`.
   */
  find(path: string[], namespace: string[]): { found: Declaration; members: string[] } | undefined {
    const scope = prefixesOf(namespace).find((prefix) => {
      const first = `${prefix}${path[0]}`;
      return (
        this.#declarations.has(first) || (path.length > 1 && this.#namespaces.has(`${first}::`))
      );
    });
    if (scope === undefined) return undefined;
    let name = scope;
    for (const [index, segment] of path.entries()) {
      const found = this.#declarations.get(name + segment);
      if (found !== undefined) return { found, members: path.slice(index + 1) };
      name += `${segment}::`;
      if (!this.#namespaces.has(name)) break;
    }
    return undefined;
  }

  reportUnknown(syntax: TypeSyntax, namespace: string[], parameters: Iterable<string>): undefined {
    // A generic's instances all meet the same unknown name.
    if (this.#unknown.has(syntax)) return;
    this.#unknown.add(syntax);
    const written = syntax.path.join("::");
    const hint =
      written === "void"
        ? "only a procedure's result can be `void`: use an empty struct"
        : (didYouMean(this.#suggest(written, namespace, parameters)) ??
          "declare it, or import the file that does");
    const at = { ...syntax.at, end: syntax.segments.at(-1)?.at.end ?? syntax.at.end };
    this.#problems.add(at, "unknown-type", `unknown type \`${abbreviate(written)}\``, hint);
  }

  #suggest(written: string, namespace: string[], parameters: Iterable<string>) {
    if (this.#suggestionsLeft-- <= 0) return undefined;
    const names = [...this.#declarations.keys()];
    const prefixes = prefixesOf(namespace);
    const shortest = names.map((name) =>
      name.slice(prefixes.find((prefix) => name.startsWith(prefix))?.length),
    );
    const candidates = [...parameters, ...shortest, ...builtinNames, ...names];
    return (
      names.find((name) => name.endsWith(`::${written}`)) ??
      foreignNames.get(written) ??
      nearest(
        written,
        candidates.filter((name) => name !== written),
      )
    );
  }

  #declare(declaration: Declaration): void {
    const { name, syntax } = declaration;
    const earlier = this.#declarations.get(name);
    if (earlier !== undefined) {
      reportDuplicate({ text: name, at: syntax.name.at }, earlier.syntax.name.at, this.#problems);
    } else if (this.#namespaces.has(`${name}::`)) {
      const message = `\`${name}\` is also a namespace`;
      this.#problems.add(syntax.name.at, "duplicate-name", message, "rename one of them");
    } else {
      this.#declarations.set(name, declaration);
    }
  }
}

/** Innermost first: `a::b::`, `a::`, and the empty prefix of the root. */
function prefixesOf(namespace: string[]): string[] {
  const prefixes = [""];
  for (const segment of namespace) prefixes.unshift(`${prefixes[0]}${segment}::`);
  return prefixes;
}

/** To spread into what is made of `syntax`. */
export function docOf({ doc }: Named): { doc?: string } {
  return doc === undefined ? {} : { doc };
}

/** Reports every repeated name, and tells whether there was none. */
export function checkDistinct(names: Word[], problems: Problems): boolean {
  const seen = new Map<string, Location>();
  for (const name of names) {
    const earlier = seen.get(name.text);
    if (earlier === undefined) seen.set(name.text, name.at);
    else reportDuplicate(name, earlier, problems);
  }
  return seen.size === names.length;
}

function reportDuplicate({ text, at }: Word, { file, start }: Location, problems: Problems): void {
  const hint = `the first is at ${file}:${start.line}:${start.column}`;
  problems.add(at, "duplicate-name", `\`${text}\` is declared twice`, hint);
}
