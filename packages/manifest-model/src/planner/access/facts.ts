// What a node measures for itself, for constraints to name.

import { typeName } from "@ambience/lidl-lang";
import { splitCall } from "../../devices/catalogue.ts";
import { inNameOrder } from "../../names.ts";
import type { PlannedFact } from "../../plan/types.ts";
import type { WrittenNode } from "../../project/manifest.ts";
import { manifestKeys } from "../../project/manifest-keys.ts";
import { durationBetween } from "../../quantities.ts";
import type { Reader } from "../../yaml/reader.ts";
import { quote } from "../../yaml/report.ts";
import type { Entry } from "../../yaml/tree.ts";
import { homeOf, type Placement } from "../placement.ts";
import type { Servers } from "../servers/servers.ts";

const maxFacts = 16;
const period = durationBetween("10ms", "1h", "10s");
const defaultPeriodMicros = 10_000_000;

/** By node. A node with a faulty fact is left out. */
export type Facts = ReadonlyMap<string, PlannedFact[]>;

export function planFacts(
  reader: Reader,
  nodes: WrittenNode[],
  servers: Servers,
  placement: Placement,
): Facts {
  const planned = new Map<string, PlannedFact[]>();
  for (const { name, facts: entries } of nodes) {
    const excess = entries[maxFacts];
    if (excess) reader.error(excess.key, "too-many-facts", `a node has at most ${maxFacts} facts`);
    const facts = entries.map((entry) => planFact(reader, entry, name.text, servers, placement));
    if (facts.every((fact) => fact !== undefined)) planned.set(name.text, inNameOrder(facts));
  }
  return planned;
}

function planFact(
  reader: Reader,
  entry: Entry,
  node: string,
  servers: Servers,
  placement: Placement,
): PlannedFact | undefined {
  const name = entry.key.text;
  if (name.includes("-") || name === "true" || name === "false") {
    const message = `an expression could not name the fact ${quote(name)}`;
    return reader.error(entry.key, "bad-name", message, "use a word of letters, digits and '_'");
  }
  const fields = reader.fields(entry, manifestKeys.fact, ["from"]);
  const everyMicros = reader.quantity(fields.every, period) ?? defaultPeriodMicros;
  const call = reader.parsed(fields.from, "INSTANCE.PROCEDURE", splitCall);
  const from = call && reader.scalar(fields.from);
  const server = call && from && servers.find({ ...from, text: call.server }, node);
  if (!call || !from || !server) return undefined;

  const { procedures } = server.implements;
  const procedure = procedures.find((each) => each.name === call.procedure);
  if (!procedure) {
    const names = procedures.map((each) => each.name);
    return reader.unknown({ ...from, text: call.procedure }, "procedure", names);
  }
  const home = homeOf(placement, server.name);
  if (home !== undefined && home !== node) {
    const message = `node ${quote(node)} takes the fact '${name}' from ${quote(server.name)}, which is on ${quote(home)}`;
    const hint = `a node measures its own facts: put ${quote(server.name)} on ${quote(node)}, or the fact on ${quote(home)}`;
    return reader.error(from, "distant-fact", message, hint);
  }
  if (procedure.parameters.length > 0 || procedure.result.kind !== "scalar") {
    const flaw =
      procedure.parameters.length > 0 ? "has parameters" : `returns ${typeName(procedure.result)}`;
    const hint = "a fact comes from a procedure without parameters that returns a number or a bool";
    return reader.error(from, "bad-fact", `'${procedure.name}' ${flaw}`, hint);
  }
  return {
    name,
    type: procedure.result,
    instance: server.name,
    procedure: procedure.name,
    everyMicros,
  };
}
