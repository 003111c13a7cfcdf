import type { Manifest } from "../project/types.ts";
import { kernelDefinitions } from "./library.ts";

/** The registries that there could be, for drawing and completing. The manifest need not plan. */
export function registriesOf({ nodes }: Manifest) {
  const drowsy = nodes.flatMap(({ sleep, networks }) => (sleep ? networks : []));
  const served = kernelDefinitions.get("registry")?.implements;
  return nodes.flatMap(({ name: node, sleep, networks }) => {
    const isBeside = networks.some(({ name }) => drowsy.some((each) => each.name === name));
    return isBeside && !sleep ? { name: `${node}.registry`, node, implements: served } : [];
  });
}
