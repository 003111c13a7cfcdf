// What a change to the lidl breaks on boards that were flashed before it.

import { firstOfEach } from "@ambience/basics";
import { type Diagnostic, findInterface, type Location, placesOf } from "@ambience/lidl-lang";
import { libraryDefinitions, type Plan, type Project } from "@ambience/manifest-model";
import { atMost } from "../wording.ts";
import type { FlashedProcedure } from "./board-memory.ts";

export interface FlashedNode {
  name: string;
  /** Its entry in the manifest. */
  location: Location;
  procedures: FlashedProcedure[];
}

const inLibrary = new Set(
  libraryDefinitions.flatMap((each) => each.implements.procedures.map((it) => it.fingerprint)),
);

/** Those of the project's own that a node's image serves, or calls on other nodes. */
export function proceduresOn(plan: Plan, node: string): FlashedProcedure[] {
  const all = plan.instances.flatMap((instance) => {
    const service =
      instance.node === node && plan.services.find((it) => it.name === instance.service);
    if (!service) return [];
    const called = service.needs.map((need) => {
      const wire = plan.bindings.find((it) => it.client === instance.name && it.slot === need.slot);
      const only = wire?.kind === "network" ? wire.limits?.allow : [];
      return { role: "calls" as const, spoken: need.interface, only };
    });
    const served = { role: "serves" as const, spoken: service.implements, only: undefined };
    return [served, ...called].flatMap(({ role, spoken, only }) =>
      spoken.procedures
        .filter(
          ({ name, fingerprint }) => !inLibrary.has(fingerprint) && (only?.includes(name) ?? true),
        )
        .map(({ name, fingerprint }) => ({ role, interface: spoken.name, name, fingerprint })),
    );
  });
  return firstOfEach(all, (each) => JSON.stringify(each));
}

function breakageOf({ schema }: Project, flashed: FlashedProcedure, node: FlashedNode) {
  const now = findInterface(schema, flashed.interface);
  const offered = (now ? [now] : schema.interfaces).flatMap(({ procedures }) => procedures);
  if (offered.some(({ fingerprint }) => fingerprint === flashed.fingerprint)) return undefined;

  // A renamed interface is known by its procedure.
  const hasIt = (each = now) => each?.procedures.some(({ name }) => name === flashed.name);
  const heir = now ?? schema.interfaces.find((each) => hasIt(each));
  const places = heir ? placesOf(schema, heir) : [];
  if (!now) {
    const what = `the interface \`${flashed.interface}\` is gone or renamed`;
    return { what, at: places[0]?.name ?? node.location };
  }
  const placeOf = (name: string) => places.map((it) => it.procedures.get(name)).find(Boolean);
  if (hasIt()) {
    return { what: `\`${flashed.name}\` has changed`, at: placeOf(flashed.name) ?? node.location };
  }
  // To serve what nobody can call any more does no harm, unless it goes on under another name.
  const successor = now.procedures.find(
    ({ name }) => !node.procedures.some((it) => it.name === name),
  );
  if (flashed.role === "serves" && !successor) return undefined;
  const at = (successor && placeOf(successor.name)) ?? places[0]?.name ?? node.location;
  return { what: `\`${flashed.name}\` is gone or renamed`, at };
}

export function brokenInterfaces(project: Project, nodes: FlashedNode[]): Diagnostic[] {
  // An interface that has an error is missing from the schema, but is not gone.
  const isSound = !project.diagnostics.some(
    ({ file, severity }) => severity === "error" && file.endsWith(".lidl"),
  );
  const found = new Map<string, { what: string; at: Location; victims: Set<string> }>();
  for (const node of nodes) {
    for (const flashed of node.procedures) {
      if (!isSound && !findInterface(project.schema, flashed.interface)) continue;
      const breakage = breakageOf(project, flashed, node);
      if (!breakage) continue;
      const key = JSON.stringify(breakage);
      const { victims = new Set<string>() } = found.get(key) ?? {};
      found.set(key, { ...breakage, victims: victims.add(node.name) });
    }
  }
  return [...found.values()].map(({ what, at, victims }) => {
    const names = atMost(6, [...victims]).join(", ");
    const [verb, boards] = victims.size > 1 ? ["were", "those boards"] : ["was", "that board"];
    return {
      ...at,
      severity: "warning",
      code: "breaks-flashed-node",
      message: `${what} since ${names} ${verb} flashed, so calls between ${boards} and newer images end in \`incompatible\``,
      hint: `flash ${names} again, or undo the change and add a new procedure instead`,
    };
  });
}
