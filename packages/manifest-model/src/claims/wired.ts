// Claims about one wire: where it leads, by which way, and what it allows.

import { serverFrom } from "../devices/catalogue.ts";
import { namesOf } from "../names.ts";
import { proceduresOf } from "../plan/procedures.ts";
import type { Binding, BindingKind, Plan } from "../plan/types.ts";
import type { Reader } from "../yaml/reader.ts";
import type { Entry } from "../yaml/tree.ts";
import { claim, type PlanStep } from "./claim.ts";

export const wiredKeys = ["to", "kind", "path", "allows"] as const;
const kinds: BindingKind[] = ["direct", "ipc", "network"];

const nameOf = ({ client, slot }: Binding) => `${client}.${slot}`;
const listed = (names: string[]) => `[${names.join(", ")}]`;

export function readWired(reader: Reader, step: Entry, plan: Plan): PlanStep[] {
  const fields = reader.fields(step, ["wired", ...wiredKeys]);
  const name = reader.choice(fields.wired, "wire", plan.bindings.map(nameOf));
  const wire = plan.bindings.find((each) => nameOf(each) === name);
  if (!wire) return [];

  const compare = (entry: Entry | undefined, verb: string, found: string, wanted?: string) =>
    claim(reader, entry, found !== wanted && `${name} ${verb} ${found}, expected ${wanted}`);
  const names = (entry?: Entry) =>
    reader.items(entry).flatMap((item) => reader.scalar(item)?.text ?? []);
  const to = reader.scalar(fields.to)?.text;
  const kind = reader.choice(fields.kind, "kind of call", kinds);
  const allows = [...new Set(names(fields.allows))].sort();
  return [
    claim(reader, fields.wired, false),
    compare(fields.to, "leads to", wire.server, to && serverFrom(wire.path[0] ?? "", to)),
    compare(fields.kind, "is of kind", wire.kind, kind),
    compare(fields.path, "takes the path", listed(wire.path), listed(names(fields.path))),
    compare(fields.allows, "allows", listed(allowedBy(wire, plan)), listed(allows)),
  ].flat();
}

/** Nothing is checked within a group, whatever the manifest says. */
function allowedBy({ kind, limits, server }: Binding, plan: Plan): string[] {
  const narrowed = kind === "direct" ? undefined : limits?.allow;
  return [...new Set(narrowed ?? namesOf(proceduresOf(plan, server) ?? []))].sort();
}
