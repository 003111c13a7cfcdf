import { declaredTypes, type Schema } from "../check/schema.ts";
import type { NamedType } from "../cpp/spelling.ts";
import { partsOf } from "../parts.ts";
import type { Interface, Procedure, Type } from "../types.ts";

/** What bindings define. Each type comes after its parts, and each service after its base. */
export interface Contents {
  /** Those that are declared, and the instances of generics and the implicit types that are used. */
  types: NamedType[];
  services: Interface[];
}

export function contentsOf(schema: Schema): Contents {
  const named = new Map<string, NamedType>();
  const visit = (type: Type): void => {
    const isNamed = type.kind === "enum" || "fields" in type;
    if (isNamed && named.has(type.name)) return;
    partsOf(type).forEach(visit);
    if (isNamed) named.set(type.name, type);
  };
  declaredTypes(schema).forEach(visit);
  for (const { parameters, result } of schema.interfaces.flatMap((each) => each.procedures)) {
    for (const { type } of parameters) visit(type);
    visit(result);
  }
  const services = schema.interfaces.toSorted((a, b) => a.bases.length - b.bases.length);
  return { types: [...named.values()], services };
}

/** A schema of only one service, with what it inherits as its own. */
export function schemaOfService(service: Interface): Schema {
  return { interfaces: [{ ...service, bases: [] }], declarations: [] };
}

/** The procedures that a service does not inherit. */
export function ownProcedures({ bases, procedures }: Interface, all: Interface[]): Procedure[] {
  const base = bases.length > 0 ? all.find(({ name }) => name === bases[0]) : undefined;
  return procedures.slice(base?.procedures.length);
}
