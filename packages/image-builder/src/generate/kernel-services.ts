import { kernelServices, named, type Plan, type PlannedNode } from "@ambience/manifest-model";
import { hex } from "./group-source.ts";

export function kernelInstancesOf(plan: Plan, node: PlannedNode) {
  return plan.instances.flatMap(({ id, service, node: host, inKernel: kind }) =>
    kind && host === node.name
      ? { id, kind, served: named(plan.services, service).implements }
      : [],
  );
}

/** Defines `make_these_services`, if the node's kernel serves any instance itself. */
export function kernelServicesSource(plan: Plan, node: PlannedNode): string {
  const instances = kernelInstancesOf(plan, node);
  if (instances.length === 0) return "";
  const includes = instances.map(({ kind }) => `#include "${kernelServices.get(kind)?.header}"\n`);
  const lists = instances.map(({ kind, served }) => {
    const rows = served.procedures.map(
      (each) => `    ${hex(each.fingerprint)},  // ${each.name}\n`,
    );
    return `constexpr std::uint32_t ${kind}_procedures[] = {\n${rows.join("")}};\n\n`;
  });
  const specs = instances.map(
    ({ id, kind }) => `    {${hex(id)}, ${kind}_procedures, ae::kernel::make_${kind}},\n`,
  );
  return `${includes.join("")}
${lists.join("")}constexpr ae::kernel::kernel_service_spec these_services[] = {
${specs.join("")}};

static auto make_these_services(ae::kernel::node& owner) {
  return ae::kernel::make_kernel_services(owner, these_services);
}
`;
}
