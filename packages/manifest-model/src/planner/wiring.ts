// Which instance fills each slot, and whether it fits.

import type { Interface } from "@ambience/lidl-lang";
import type { WrittenInstance } from "../manifest.ts";
import type { ServiceDefinition } from "../plan-types.ts";
import type { Services } from "../services.ts";
import type { Reader } from "../yaml/reader.ts";
import { quote, suggest } from "../yaml/report.ts";
import type { Scalar } from "../yaml/tree.ts";

export interface Wire {
  client: string;
  slot: string;
  server: Scalar;
}

/** By instance. One whose service is unknown or faulty has a key and no value. */
type Definitions = ReadonlyMap<string, ServiceDefinition | undefined>;

/** Whether a service that implements `provided` can fill a slot that needs `needed`. */
export function satisfies(provided: Interface, needed: Interface): boolean {
  return provided.name === needed.name || provided.bases.includes(needed.name);
}

export function checkWires(
  reader: Reader,
  instances: WrittenInstance[],
  services: Services,
): Wire[] {
  const definitions: Definitions = new Map(
    instances.map(({ name, service }) => [name.text, services.get(service.text)?.definition]),
  );
  return instances.flatMap((instance) => {
    const service = definitions.get(instance.name.text);
    return service ? wiresOf(reader, instance, service, definitions) : [];
  });
}

function wiresOf(
  reader: Reader,
  { name, deps }: WrittenInstance,
  service: ServiceDefinition,
  definitions: Definitions,
): Wire[] {
  const needs = new Map(service.needs.map((need) => [need.slot, need.interface]));
  const strays = deps.filter(({ slot }) => !needs.has(slot.text));
  for (const { slot } of reader.full ? [] : strays) {
    const message = `service ${quote(service.name)} has no slot ${quote(slot.text)}`;
    const declare = `declare it under 'needs' in ${service.folder}/service.yaml`;
    reader.error(slot, "unknown-slot", message, suggest(slot.text, [...needs.keys()]) ?? declare);
  }
  const wired = new Map(deps.map(({ slot, server }) => [slot.text, server]));
  return [...needs].flatMap(([slot, needed]) => {
    const server = wired.get(slot);
    if (server) {
      const wire = { client: name.text, slot, server };
      return checkServer(reader, wire, needed, definitions) ? wire : [];
    }
    // A misspelt slot is also an unwired one, and one error says it.
    if (strays.length === 0 && !reader.full) {
      const message = `slot '${slot}' of instance ${quote(name.text)} is not wired`;
      const hint = `add 'deps: { ${slot}: INSTANCE }'; ${candidates(needed, definitions)}`;
      reader.error(name, "unwired-slot", message, hint);
    }
    return [];
  });
}

function checkServer(reader: Reader, wire: Wire, needed: Interface, definitions: Definitions) {
  const { client, slot, server } = wire;
  const provided = definitions.get(server.text)?.implements;
  if (provided && satisfies(provided, needed)) return true;
  if (reader.full) return false;
  if (provided) {
    const message = `slot '${slot}' of ${quote(client)} needs the interface ${needed.name}, but ${quote(server.text)} implements ${provided.name}`;
    reader.error(server, "wrong-interface", message, candidates(needed, definitions));
  } else if (/^[\w-]+\.[\w-]+$/.test(server.text)) {
    const message = `${quote(server.text)} names a device, and no platform provides devices in this version`;
    reader.error(server, "no-devices", message, candidates(needed, definitions));
  } else if (!definitions.has(server.text)) {
    reader.unknown(server, "instance", definitions.keys(), candidates(needed, definitions));
  }
  return false;
}

function candidates(needed: Interface, definitions: Definitions): string {
  const fitting = [...definitions]
    .filter(([, service]) => service && satisfies(service.implements, needed))
    .map(([name]) => name);
  if (fitting.length === 0) return `no instance implements ${needed.name} yet, so add one`;
  const more = fitting.length > 5 ? ", ..." : "";
  return `${needed.name} is implemented by: ${fitting.slice(0, 5).join(", ")}${more}`;
}
