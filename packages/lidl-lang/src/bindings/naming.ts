// lidl's names in a TypeScript or Python module, which has one flat scope.

import type { Contents } from "./contents.ts";

/** Adds `_` to one of `taken`, with or without underscores after it, so two never become one. */
export function avoiding(name: string, taken: ReadonlySet<string>): string {
  return taken.has(name.replace(/(?<!_)_+$/, "")) ? `${name}_` : name;
}

/**
 * Gives each type and service, by its qualified name, a name in PascalCase. Those that would share
 * one keep their namespaces in it, and a name that is still taken gains a number: `Error_2`.
 */
export function moduleNames({ types, services }: Contents, reserved: ReadonlySet<string>) {
  const owners = new Set(types.flatMap(({ impliedBy }) => impliedBy ?? []));
  const wanted = [
    ...services.map(({ name }) => ({ name, suffix: "Client" })),
    ...types.map(({ name }) => ({ name, suffix: "" })),
  ].map(({ name, suffix }) => ({
    name,
    short: pascalCase(withoutNamespaces(name, owners)) + suffix,
    long: pascalCase(name) + suffix,
  }));
  const claims = new Map<string, number>();
  for (const { short } of wanted) claims.set(short, (claims.get(short) ?? 0) + 1);

  const uses = new Map([...reserved].map((name) => [name, 1]));
  const names = new Map<string, string>();
  for (const { name, short, long } of wanted) {
    const stem = claims.get(short) === 1 ? short : long;
    const earlier = uses.get(stem) ?? 0;
    uses.set(stem, earlier + 1);
    names.set(name, earlier === 0 ? stem : `${stem}_${earlier + 1}`);
  }
  return names;
}

/** An implicit type keeps its owner: `a::S::call_union` becomes `S::call_union`. */
function withoutNamespaces(name: string, owners: ReadonlySet<string>): string {
  return name.replace(/\w+(::\w+)+/g, (path) => {
    const segments = path.split("::");
    const owner = segments.findIndex((_, last) =>
      owners.has(segments.slice(0, last + 1).join("::")),
    );
    // With no owner, that is -1: the last segment.
    return segments.slice(owner).join("::");
  });
}

/** `pair<u8, water_level>` becomes `PairOfU8AndWaterLevel`. */
function pascalCase(name: string): string {
  const spelled = name.replaceAll("<", " of ").replaceAll(",", " and ");
  const parts = spelled.match(/[A-Za-z0-9]+/g) ?? [];
  return parts.map((part) => part.charAt(0).toUpperCase() + part.slice(1)).join("");
}
