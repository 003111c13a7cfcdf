// Which instance fills each slot, and whether it fits.

import type { Interface } from "@ambience/lidl-lang";
import { satisfies } from "../interfaces.ts";
import type { Binding, ServiceDefinition } from "../plan/types.ts";
import type { WrittenDependency, WrittenInstance } from "../project/manifest.ts";
import type { Services } from "../project/services.ts";
import type { Reader } from "../yaml/reader.ts";
import { quote, suggest } from "../yaml/report.ts";
import type { Scalar } from "../yaml/tree.ts";
import type { Facts } from "./access/facts.ts";
import { readLimits } from "./access/limits.ts";
import { homeOf, type Placement } from "./placement.ts";
import type { Servers } from "./servers/servers.ts";

export interface Wire extends Pick<Binding, "client" | "slot" | "limits"> {
  /** With the node of a `local` device spelled out. */
  server: Scalar;
}

interface Surroundings {
  servers: Servers;
  placement: Placement;
  facts: Facts;
}

export function checkWires(
  reader: Reader,
  instances: WrittenInstance[],
  services: Services,
  surroundings: Surroundings,
): Wire[] {
  return instances.flatMap((instance) => {
    const service = services.get(instance.service.text)?.definition;
    return service ? wiresOf(reader, instance, service, surroundings) : [];
  });
}

function wiresOf(
  reader: Reader,
  { name, deps }: WrittenInstance,
  service: ServiceDefinition,
  surroundings: Surroundings,
): Wire[] {
  const needs = new Map(service.needs.map((need) => [need.slot, need.interface]));
  const strays = deps.filter(({ slot }) => !needs.has(slot.text));
  for (const { slot } of reader.full ? [] : strays) {
    const message = `service ${quote(service.name)} has no slot ${quote(slot.text)}`;
    const declare = `declare it under 'needs' in ${service.folder}/service.yaml`;
    reader.error(slot, "unknown-slot", message, suggest(slot.text, [...needs.keys()]) ?? declare);
  }
  const wired = new Map(deps.map((dep) => [dep.slot.text, dep]));
  return [...needs].flatMap(([slot, needed]) => {
    const dep = wired.get(slot);
    if (dep) return checkWire(reader, name.text, dep, needed, surroundings) ?? [];
    // A misspelt slot is also an unwired one, and one error says it.
    if (strays.length === 0 && !reader.full) {
      const message = `slot '${slot}' of instance ${quote(name.text)} is not wired`;
      const hint = `add 'deps: { ${slot}: INSTANCE }'; ${candidates(needed, surroundings.servers)}`;
      reader.error(name, "unwired-slot", message, hint);
    }
    return [];
  });
}

function checkWire(
  reader: Reader,
  client: string,
  dep: WrittenDependency,
  needed: Interface,
  { servers, placement, facts }: Surroundings,
): Wire | undefined {
  const slot = dep.slot.text;
  const advise = () => candidates(needed, servers);
  const server = servers.find(dep.server, placement.groupOf.get(client)?.node, advise);
  if (!server) return undefined;
  const provided = server.implements;
  if (satisfies(provided, needed)) {
    const home = homeOf(placement, server.name);
    const limits = readLimits(reader, dep, needed, facts.get(home ?? ""));
    return { client, slot, server: { ...dep.server, text: server.name }, limits };
  }
  if (reader.full) return undefined;
  const message = `slot '${slot}' of ${quote(client)} needs the interface ${needed.name}, but ${quote(dep.server.text)} implements ${provided.name}`;
  const hint =
    provided.name === needed.name
      ? `the project's own ${needed.name} hides the library's: rename it`
      : advise();
  return reader.error(dep.server, "wrong-interface", message, hint);
}

function candidates(needed: Interface, servers: Servers): string {
  const fitting = servers
    .all()
    .flatMap((server) => (satisfies(server.implements, needed) ? server.name : []));
  if (fitting.length === 0) return `no instance implements ${needed.name} yet, so add one`;
  const more = fitting.length > 5 ? ", ..." : "";
  return `${needed.name} is implemented by: ${fitting.slice(0, 5).join(", ")}${more}`;
}
