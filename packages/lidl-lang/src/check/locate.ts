import type { Location } from "../diagnostic.ts";
import type { Interface } from "../types.ts";
import type { Schema } from "./schema.ts";

/** The declarations of an interface and of its bases, nearest first. */
export function placesOf(schema: Schema, { name, bases }: Interface) {
  return [name, ...bases].flatMap((each) => {
    const syntax = schema.declarations.find((declaration) => declaration.name === each)?.syntax;
    if (syntax?.kind !== "service") return [];
    const procedures = new Map<string, Location>(
      syntax.procedures.map(({ name }) => [name.text, name.at]),
    );
    return { whole: syntax.at, name: syntax.name.at, procedures };
  });
}
