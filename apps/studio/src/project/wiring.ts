// What may be wired to what.

import type { Interface } from "@ambience/lidl-lang";
import {
  devicesOf,
  libraryServices,
  type Manifest,
  type ManifestEdit,
  nodeOf,
  ownNode,
  registriesOf,
  satisfies,
  serviceOf,
} from "@ambience/manifest-model";
import type { Model } from "./project.ts";

type Instance = Manifest["instances"][number];
type Catalogue = Pick<Model, "manifest" | "services">;

/** An instance, an import or a device. */
export interface Server {
  name: string;
  node: string;
  /** Unknown if its service is missing or faulty. */
  implements?: Interface;
}

export function serversOf({ manifest, services }: Catalogue): Server[] {
  const instances = manifest.instances.map((instance) => ({
    name: instance.name,
    node: nodeOf(manifest, instance),
    implements: serviceOf(manifest, services, instance)?.implements,
  }));
  const imports = manifest.imports.map((each) => ({ ...each, node: each.via }));
  return [...instances, ...imports, ...devicesOf(manifest), ...registriesOf(manifest)];
}

export function needOf({ manifest, services }: Catalogue, client: Instance, slot: string) {
  return serviceOf(manifest, services, client)?.needs.find((need) => need.slot === slot)?.interface;
}

export function fits(server: Server, needed: Interface | undefined): boolean {
  return !!needed && !!server.implements && satisfies(server.implements, needed);
}

/** All that can fill a slot. */
export function serversFor(model: Model, client: Instance, slot: string): Server[] {
  const needed = needOf(model, client, slot);
  return serversOf(model).filter((server) => server.name !== client.name && fits(server, needed));
}

/** For a new instance: each slot that just one of its node's devices fits, if that is still unused. */
export function wiresToOwnDevices(
  { manifest, services }: Model,
  client: { name: string; service: string; node: string },
): ManifestEdit[] {
  const known = [...services, ...libraryServices.map(({ definition }) => definition)];
  const needs = known.find(({ name }) => name === client.service)?.needs ?? [];
  const devices = devicesOf(manifest).filter(({ node }) => node === client.node);
  return needs.flatMap(({ slot, interface: needed }) => {
    const [only, other] = devices.filter((device) => fits(device, needed));
    if (!only || other || only.isInUse) return [];
    return { type: "wire", client: client.name, slot, server: `${ownNode}.${only.shortName}` };
  });
}

export function bindingOf({ bindings }: Pick<Model, "bindings">, client: string, slot: string) {
  return bindings.find((each) => each.client === client && each.slot === slot);
}
