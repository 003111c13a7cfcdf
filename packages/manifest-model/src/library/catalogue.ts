// The library's services as a person chooses among them, and the service of any one instance.

import { type Interface, memoize } from "@ambience/lidl-lang";
import { devicesOf, nodeOf, serverFrom } from "../devices/catalogue.ts";
import { anyInterface, satisfies } from "../interfaces.ts";
import { findNamed } from "../names.ts";
import type { ServiceDefinition } from "../plan/types.ts";
import type { Service } from "../project/services.ts";
import type { Manifest } from "../project/types.ts";
import { library } from "./library.ts";

type Instance = Manifest["instances"][number];
type FindService = (name: string) => ServiceDefinition | undefined;

const summaries: Record<string, string> = {
  key_value: "Keeps values by key, on storage",
  append_log: "Keeps numbered records in order, on storage",
  file_system: "Keeps small files, on storage",
  partition: "Some blocks of a storage, so that stores can share it",
  load_balancer: "Spreads calls over instances of any one interface",
};

export const libraryServices: (Service & { summary: string })[] = [...library.services].map(
  ([name, service]) => ({ ...service, summary: summaries[name] ?? "" }),
);

/** For drawing: a load balancer has a spare slot, for its next backend. */
export function serviceOf(
  manifest: Manifest,
  services: readonly ServiceDefinition[],
  instance: Instance,
): ServiceDefinition | undefined {
  const find: FindService = (name) =>
    services.find((each) => each.name === name) ?? library.services.get(name)?.definition;
  const service = find(instance.service);
  if (!service?.forwards) return service;
  const slots = Object.keys(instance.deps);
  let spare = 1;
  while (slots.includes(`backend${spare}`)) spare++;
  return balancing(service, balancedInterface(manifest, find, instance), [
    ...slots,
    `backend${spare}`,
  ]);
}

export function balancing(
  balancer: ServiceDefinition,
  served: Interface,
  slots: string[],
): ServiceDefinition {
  const needs = slots.map((slot) => ({ slot, interface: served }));
  return { ...balancer, implements: served, needs };
}

const knownDevicesOf = memoize(devicesOf);

/** That of the backend which all the others can stand in for, or failing that, of the first. */
export function balancedInterface(manifest: Manifest, find: FindService, balancer: Instance) {
  const provided = backendsOf(manifest, find, balancer).flatMap((backend) => {
    const served =
      typeof backend === "string"
        ? (findNamed(manifest.imports, backend) ?? findNamed(knownDevicesOf(manifest), backend))
        : find(backend.service);
    return served?.implements && served.implements !== anyInterface ? served.implements : [];
  });
  const common = provided.find((one) => provided.every((other) => satisfies(other, one)));
  return common ?? provided[0] ?? anyInterface;
}

/** All that a balancer's calls can reach through balancers. What is no instance is only named. */
export function backendsOf(manifest: Manifest, find: FindService, balancer: Instance) {
  const wiredTo = (client: Instance) =>
    Object.values(client.deps).map(
      (server) =>
        findNamed(manifest.instances, server) ?? serverFrom(nodeOf(manifest, client), server),
    );
  const reached = new Set(wiredTo(balancer));
  for (const each of reached) {
    if (typeof each === "string" || !find(each.service)?.forwards) continue;
    for (const next of wiredTo(each)) reached.add(next);
  }
  return [...reached];
}
