// Where a narrowed dependency would promise more than a kernel can keep. A kernel tells groups
// apart, and not the instances in one.

import { groupBy } from "@ambience/basics";
import type { Binding } from "../../plan/types.ts";
import type { Reader } from "../../yaml/reader.ts";
import { quote } from "../../yaml/report.ts";
import type { Placement } from "../placement.ts";
import type { Wire } from "../wiring.ts";

export function checkEnforcement(reader: Reader, wires: Wire[], placement: Placement): void {
  // Only clients on one node can borrow each other's rights.
  const ends = ({ client, server }: Wire) =>
    `${placement.groupOf.get(client)?.node} ${server.text}`;
  for (const rivals of groupBy(wires, ends).values()) {
    for (const wire of rivals) {
      if (!wire.limits) continue;
      const twin = rivals.find((other) => other.client === wire.client && !areAlike(wire, other));
      if (!twin) warnIfUnenforced(reader, wire, rivals, placement);
      else if (!twin.limits || rivals.indexOf(twin) < rivals.indexOf(wire)) {
        const message = `slots '${twin.slot}' and '${wire.slot}' of ${quote(wire.client)} both reach ${quote(wire.server.text)}, with different limits`;
        const hint = "the kernel cannot tell one slot's calls from the other's: narrow both alike";
        reader.error(wire.server, "conflicting-limits", message, hint);
      }
    }
  }
}

function warnIfUnenforced(reader: Reader, wire: Wire, rivals: Wire[], { groupOf }: Placement) {
  const [own, far] = [groupOf.get(wire.client), groupOf.get(wire.server.text)];
  if (!own || !far) return;
  const [client, server] = [quote(wire.client), quote(wire.server.text)];
  const warn = (verdict: string) => {
    const message = `the limits on '${wire.slot}' of ${client} ${verdict}`;
    reader.warning(wire.server, "not-enforced", message, `give ${client} a group of its own`);
  };
  const wider = rivals.find((other) => {
    const group = groupOf.get(other.client);
    const isInReach = group === own || (own.kernel && group?.node === own.node);
    return isInReach && !isWithin(other.limits, wire.limits);
  });
  if (own === far) warn(`are not enforced: it shares group ${quote(own.name)} with ${server}`);
  else if (own.kernel && own.node === far.node) {
    warn(`can be bypassed: it runs in the kernel of the node that has ${server}`);
  } else if (wider) {
    const reach = own.kernel
      ? "runs in the kernel that holds the rights of"
      : "shares a group with";
    warn(`can be bypassed: it ${reach} ${quote(wider.client)}, which may ask more of ${server}`);
  }
}

const areAlike = (a: Wire, b: Wire) => isWithin(a.limits, b.limits) && isWithin(b.limits, a.limits);

/** Whether `outer` plainly allows all that `inner` does. Expressions are compared as text. */
function isWithin(inner: Binding["limits"], outer: Binding["limits"]): boolean {
  const isAllowed = (procedure: string) => inner?.allow?.includes(procedure) ?? true;
  const keepsProcedures =
    !outer?.allow || Boolean(inner?.allow?.every((name) => outer.allow?.includes(name)));
  const keepsConstraints = (outer?.where ?? []).every(
    ({ procedure, expression }) =>
      (procedure !== undefined && !isAllowed(procedure)) ||
      inner?.where?.some(
        (own) => own.expression === expression && (own.procedure ?? procedure) === procedure,
      ),
  );
  return keepsProcedures && keepsConstraints;
}
