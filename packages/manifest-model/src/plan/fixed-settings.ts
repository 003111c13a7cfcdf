// What a node takes for good as it boots, so that only a restart can change it
// (docs/internals/rollouts.md).

import { isLinux } from "./nodes.ts";
import type { Plan, PlannedGroup, PlannedNode } from "./types.ts";

/** Whether it can take a new image while it runs. A board and a VM cannot, in the simulator too. */
export function canAdopt(node: PlannedNode): boolean {
  return node.platform.port.cpu === "wasm32" || isLinux(node);
}

/** Linux cannot unload what runs in the kernel's own process. */
export function isFixedGroup(node: PlannedNode, group: PlannedGroup): boolean {
  return group.kernel && isLinux(node);
}

/** Plain data, to compare as JSON. Undefined for a node that restarts for any change. */
export function fixedSettingsOf(plan: Plan, node: PlannedNode): object | undefined {
  if (!canAdopt(node)) return undefined;
  const links = node.links.flatMap(({ network, address }) => {
    const kind = plan.networks.find(({ name }) => name === network)?.kind;
    const isLine = kind === "serial" || kind === "xbee";
    const members = plan.nodes.filter((each) => each.links.some((on) => on.network === network));
    // A process is given its lines as it starts, and on Linux its sockets too.
    if (!isLine && !isLinux(node)) return [];
    return { network, kind, address, members: isLine ? members.map(({ name }) => name) : [] };
  });
  const inKernel = plan.instances.filter((each) => each.node === node.name && each.inKernel);
  return { platform: node.platform.name, links, inKernel: inKernel.map(({ name }) => name) };
}
