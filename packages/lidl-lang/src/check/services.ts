import type { Location } from "../diagnostic.ts";
import { resultFields } from "../parts.ts";
import type { Problems } from "../problems.ts";
import type { Field, Interface, Procedure, RecordType } from "../types.ts";

/** Adds a procedure, unless its name or its fingerprint is taken. Tells whether it did. */
export function addProcedure(
  { procedures }: Interface,
  procedure: Procedure,
  at: Location,
  problems: Problems,
): boolean {
  const { name, fingerprint } = procedure;
  const clash = procedures.find(
    (other) => other.name === name || other.fingerprint === fingerprint,
  );
  if (clash === undefined) {
    procedures.push(procedure);
  } else if (clash.name === name) {
    const hint = "procedures are neither overloaded nor overridden";
    problems.add(at, "duplicate-name", `this service already has a procedure \`${name}\``, hint);
  } else {
    const message = `\`${name}\` and \`${clash.name}\` happen to have the same fingerprint`;
    problems.add(at, "fingerprint-clash", message, "rename one of them");
  }
  return clash === undefined;
}

/** `S::call_union` or `S::return_union`: a struct for each procedure. */
export function messageUnion(service: Interface, member: string): RecordType {
  const record = (kind: RecordType["kind"], name: string, fields: Field[]): RecordType => ({
    kind,
    name: `${service.name}::${name}`,
    fields,
    impliedBy: service.name,
  });
  const variants = service.procedures.map((procedure) => ({
    name: procedure.name,
    type:
      member === "call_union"
        ? record("struct", `${procedure.name}_params`, procedure.parameters)
        : record("struct", `${procedure.name}_results`, resultFields(procedure)),
  }));
  return record("union", member, variants);
}
