import { named, type Plan, type PlannedNode } from "@ambience/manifest-model";
import type { Target } from "@ambience/toolchain";
import { groupsOf } from "../images/node-parts.ts";
import { groupSource } from "./group-source.ts";
import { nodeSource } from "./node-source.ts";
import { serviceHeader } from "./service-header.ts";

type Source = [fileName: string, text: string];

/** All the C++ that is generated for a node, for people to read. */
export function readableSources(
  plan: Plan,
  node: PlannedNode,
  target: Target,
  replaceable = false,
): Source[] {
  const services = plan.instances
    .filter((instance) => instance.node === node.name && !instance.imported && !instance.inKernel)
    .map(({ service }) => named(plan.services, service));
  return [
    [`node.${node.name}.cpp`, nodeSource(plan, node, target, replaceable)],
    ...groupsOf(plan, node).map(
      (group): Source => [`group.${group.name}.cpp`, groupSource(plan, group)],
    ),
    ...[...new Set(services)].map(
      (each): Source => [`service.${each.name}.hpp`, serviceHeader(each)],
    ),
  ];
}
