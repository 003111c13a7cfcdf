import type { PlannedExport } from "@ambience/manifest-model";
import type { Replacement } from "../hosting/host.ts";
import type { NextSetup, NodeSetup } from "./messages.ts";

/** Where a port is left to the system, and the node has one from it already, that one stays. */
export function nextSetup(current: NodeSetup, next: Replacement): NextSetup {
  const { plan, image } = next;
  const endpoints = (next.endpoints ?? current.endpoints).map((wanted) => {
    const open = current.endpoints.find(
      ({ network, kind, address }) =>
        network === wanted.network && kind === wanted.kind && address.host === wanted.address.host,
    );
    return wanted.address.port === 0 ? (open ?? wanted) : wanted;
  });
  const exports = plan.exports
    .filter(({ via }) => via === current.node)
    .map((wanted) => ({ ...wanted, port: wanted.port || pickedPort(current, wanted) }));
  return { plan, image, endpoints, exports };
}

function pickedPort({ node, plan, exports }: NodeSetup, wanted: PlannedExport): number {
  const placeOf = ({ via, address, port, tls }: PlannedExport) =>
    JSON.stringify([via, address, port, tls]);
  const sharer = plan.exports.find(
    (each) => each.via === node && placeOf(each) === placeOf(wanted),
  );
  return exports.find(({ instance }) => instance === sharer?.instance)?.port ?? 0;
}
