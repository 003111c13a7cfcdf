// The library is a schema of its own, so no name of a project's can clash with one of its names.

import { checkLidl, formatDiagnostic } from "@ambience/lidl-lang";
import { anyInterface } from "../interfaces.ts";
import type { ServiceDefinition } from "../plan/types.ts";
import { readService, type Service } from "../project/services.ts";
import { Reader } from "../yaml/reader.ts";
import { balancerName, balancerService } from "./balancer.ts";
import { drivers, libraryLidl } from "./contents.ts";
import { kernelServices } from "./kernel-services.ts";
import { storeServices, storesLidl } from "./stores.ts";

export type Driver = keyof typeof drivers;

export const libraryFiles: ReadonlyMap<string, string> = new Map([
  ["library/ambience.lidl", libraryLidl],
  ["library/stores.lidl", storesLidl],
  ...[...kernelServices].map(([kind, { lidl }]) => [`library/${kind}.lidl`, lidl] as const),
]);

const { schema } = checkLidl(libraryFiles);

function libraryService(name: string, folder: string, text: string): Service {
  const reader = new Reader(`library/${folder}/service.yaml`, text);
  const service = readService(reader, name, { schema, library: schema, complete: true });
  if (!service) throw new Error(reader.diagnostics.map(formatDiagnostic).join("\n"));
  const definition = { ...service.definition, folder: `library/${folder}` };
  if (name !== balancerName) return { ...service, definition };
  return { ...service, definition: { ...definition, implements: anyInterface, forwards: true } };
}

/** What an instance's `service` may name when the project has no service of that name. */
export const library = {
  schema,
  services: new Map(
    Object.entries({ ...storeServices, [balancerName]: balancerService }).map(([name, text]) => [
      name,
      libraryService(name, name, text),
    ]),
  ),
};

// No project's service can have a dot in its name.
export const driverServices = Object.fromEntries(
  Object.entries(drivers).map(([name, text]) => [
    name,
    libraryService(`device.${name}`, name, text),
  ]),
) as Record<Driver, Service>;

/** By kind. */
export const kernelDefinitions: ReadonlyMap<string, ServiceDefinition> = new Map(
  [...kernelServices.keys()].map((kind) => {
    const { definition } = libraryService(`kernel.${kind}`, kind, `implements: ambience::${kind}`);
    return [kind, { ...definition, folder: "" }];
  }),
);

export const libraryDefinitions = [...library.services.values(), ...Object.values(driverServices)]
  .map(({ definition }) => definition)
  .concat([...kernelDefinitions.values()]);
