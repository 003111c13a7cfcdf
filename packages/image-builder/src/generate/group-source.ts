import {
  definitionOf,
  named,
  type Plan,
  type PlannedGroup,
  type PlannedInstance,
} from "@ambience/manifest-model";
import { serviceSymbol } from "./service-header.ts";

export const hex = (id: number) => `0x${id.toString(16).padStart(8, "0")}`;

/** Says nothing of the group's name or node, so a group that moves needs no compiler. */
export function groupSource(plan: Plan, group: PlannedGroup): string {
  const instances = group.instances.map((name) => named(plan.instances, name));
  const symbols = new Set(instances.map(({ service }) => serviceSymbol(service)));
  const rows = instances.map(({ name, id, service, config }, index) => {
    const fields = `&${serviceSymbol(service)}, servers_${index}, config_${index}, ${config.length}`;
    return `    {${hex(id)}, ${fields}},  // ${name}\n`;
  });
  return `// Generated from the manifest: one group's instances, in start order.

#include "group/spec.hpp"

${[...symbols].map((symbol) => `extern "C" const ae::group::service_type ${symbol};\n`).join("")}
${instances.map((instance, index) => instanceData(plan, instance, index)).join("\n")}
const ae::group::instance_spec instances[] = {
${rows.join("")}    {},
};

const ae::group::group_spec ae::group::this_group{instances, ${instances.length}};
`;
}

/** Each array has a spare element, as C++ allows no empty one. */
function instanceData(plan: Plan, instance: PlannedInstance, index: number): string {
  const servers = definitionOf(plan, instance).needs.map(({ slot }) => {
    const binding = plan.bindings.find(
      (each) => each.client === instance.name && each.slot === slot,
    );
    const server = named(plan.instances, binding?.server ?? "");
    return `    ${hex(server.id)},  // ${slot}: ${server.name}\n`;
  });
  return `// ${instance.name}
const uint32_t servers_${index}[] = {
${servers.join("")}    0};
const uint8_t config_${index}[] = {${[...instance.config, 0].join(", ")}};
`;
}
