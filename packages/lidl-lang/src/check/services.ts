import type { Location } from "../diagnostic.ts";
import { resultFields } from "../parts.ts";
import type { Problems } from "../problems.ts";
import type { Word } from "../syntax/tree.ts";
import type { Field, Interface, Procedure, RecordType } from "../types.ts";

/** Adds a procedure's name to those of its service. Tells whether it was new. */
export function claimName(taken: Set<string>, { text, at }: Word, problems: Problems): boolean {
  const isNew = !taken.has(text);
  taken.add(text);
  if (isNew) return true;
  const hint = "procedures are neither overloaded nor overridden";
  problems.add(at, "duplicate-name", `this service already has a procedure \`${text}\``, hint);
  return false;
}

/** Adds a procedure, unless its fingerprint is taken. Tells whether it did. */
export function addProcedure(
  { procedures }: Interface,
  procedure: Procedure,
  at: Location,
  problems: Problems,
): boolean {
  const clash = procedures.find((other) => other.fingerprint === procedure.fingerprint);
  if (clash === undefined) {
    procedures.push(procedure);
  } else {
    const message = `\`${procedure.name}\` and \`${clash.name}\` happen to have the same fingerprint`;
    problems.add(at, "fingerprint-clash", message, "rename one of them");
  }
  return clash === undefined;
}

/** An empty struct has the same one byte as a reply with no result. */
function storedResults(procedure: Procedure): Field[] {
  return procedure.result.kind === "void" ? [] : resultFields(procedure);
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
        : record("struct", `${procedure.name}_results`, storedResults(procedure)),
  }));
  return record("union", member, variants);
}
