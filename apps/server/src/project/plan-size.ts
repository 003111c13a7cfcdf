// A build's work on the server's own thread grows with the plan, however quickly that was made.

import type { Diagnostic, Location } from "@ambience/lidl-lang";
import type { Plan } from "@ambience/manifest-model";
import { mebibytes } from "./limits.ts";

/** Room for the largest class mesh. */
const mostOf = { nodes: 128, instances: 512, groups: 512 };
const maxWrittenBytes = 4 << 20;

interface Planned {
  plan?: Plan;
  diagnostics: Diagnostic[];
}

/** In a lab, a plan that is too large gives way to an error. Without a tenant there is no limit. */
export function withinPlanSize<T extends Planned>(tenant: string | undefined, planned: T): T {
  const { plan } = planned;
  const problem = tenant !== undefined && plan && (tooMany(plan) ?? tooLong(plan));
  return problem ? { ...planned, plan: undefined, diagnostics: [problem] } : planned;
}

function tooMany(plan: Plan): Diagnostic | undefined {
  for (const kind of ["nodes", "instances", "groups"] as const) {
    const excess = plan[kind][mostOf[kind]];
    if (excess) return tooBig(excess, `${mostOf[kind]} ${kind}`, "use fewer");
  }
  return undefined;
}

/** A plan is sent as JSON, which spells a type out wherever it is used. */
function tooLong({ services, instances }: Plan): Diagnostic | undefined {
  const known = new Map<object, number>();
  let bytes = 0;
  for (const each of [...services, ...instances]) {
    bytes += writtenSize(each, known);
    if (bytes <= maxWrittenBytes) continue;
    const limit = `${mebibytes(maxWrittenBytes)} of interfaces and config, written out at each use`;
    return tooBig(each, limit, "nest fewer structs");
  }
  return undefined;
}

/** About its length as JSON. What is shared is measured once, and counted each time. */
function writtenSize(value: unknown, known: Map<object, number>): number {
  if (typeof value !== "object" || value === null) return String(value).length + 2;
  const size =
    known.get(value) ??
    Object.entries(value).reduce((sum, [key, it]) => sum + key.length + writtenSize(it, known), 2);
  known.set(value, size);
  return size;
}

function tooBig({ location }: { location: Location }, limit: string, advice: string): Diagnostic {
  return {
    ...location,
    severity: "error",
    code: "too-big-to-build",
    message: `a project in a lab may have at most ${limit}`,
    hint: `${advice}, or open its zip in \`ambience studio\``,
  };
}
