// The groups that a manifest has on the canvas: those that it names, and those that it implies.

import { type Manifest, type ServiceDefinition, serviceOf } from "@ambience/manifest-model";
import { unqualified } from "../../wording.ts";

type Instance = Manifest["instances"][number];

export interface Member extends Pick<Instance, "name" | "service" | "deps"> {
  /** The interface, without its namespace. */
  implemented?: string;
  /** The node that serves it as REST. */
  exportedVia?: string;
  definition?: ServiceDefinition;
}

export interface Group {
  name: string;
  /** `own` is the group that an instance gets when it is placed straight on a node. */
  style: "kernel" | "isolated" | "own" | "imports";
  node: string;
  instances: Member[];
}

/** The slots that an instance's service needs, and any others that the manifest fills. */
export function slotsOf(
  instance: Pick<Instance, "deps">,
  service: ServiceDefinition | undefined,
): string[] {
  const needs = service?.needs ?? [];
  return [...new Set([...needs.map(({ slot }) => slot), ...Object.keys(instance.deps)])];
}

export function groupsOf(manifest: Manifest, services: ServiceDefinition[]): Group[] {
  const { groups } = manifest;
  const instances = manifest.instances.map((instance) => {
    const definition = serviceOf(manifest, services, instance);
    const implemented = definition && unqualified(definition.implements.name);
    return { ...instance, definition, implemented, exportedVia: viaOf(manifest, instance.name) };
  });
  const named = groups.map(({ name, node, kernel }): Group => {
    const members = instances.filter((instance) => instance.in === name);
    return { name, node, style: kernel ? "kernel" : "isolated", instances: members };
  });
  const own = instances
    .filter((instance) => !groups.some(({ name }) => name === instance.in))
    .map((one): Group => ({ name: one.name, node: one.in, style: "own", instances: [one] }));
  return [...named, ...own, ...importsOf(manifest)];
}

const viaOf = ({ exports }: Manifest, name: string) =>
  exports.find(({ instance }) => instance === name)?.settings.via;

/** An import is in no group, but those of one node share a box. */
function importsOf(manifest: Manifest): Group[] {
  const { imports } = manifest;
  return [...new Set(imports.map(({ via }) => via))].map((node) => {
    const instances = imports
      .filter(({ via }) => via === node)
      .map(({ name, implements: provided }): Member => {
        const implemented = provided && unqualified(provided.name);
        return { name, service: "", deps: {}, implemented, exportedVia: viaOf(manifest, name) };
      });
    return { name: `${node}.imports`, node, style: "imports", instances };
  });
}
