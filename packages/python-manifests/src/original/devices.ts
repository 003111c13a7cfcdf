// A node service with one of the library's interfaces is a device, or is served by the kernel.
// Either way it needs no instance.

import { libraryDefinitions } from "@ambience/manifest-model";
import { libraryModule } from "../settings.ts";
import type { Instance, InterfaceName } from "./model.ts";

export function isLibrarys({ name, path }: InterfaceName): boolean {
  const isNamed = libraryDefinitions.some((each) => each.implements.name === name.value);
  return isNamed && path?.value === libraryModule;
}

export const isDevice = ({ nodeService, implementation }: Instance) =>
  nodeService !== undefined && isLibrarys(implementation.serves);
