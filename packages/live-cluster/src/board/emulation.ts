import { drivenNetwork, type Plan, type PlannedNode } from "@ambience/manifest-model";
import { ethernetPhy } from "../ethernet/cable.ts";
import { ethernetOf } from "../ethernet/cards.ts";
import type { MachineOptions } from "./machine.ts";

/** The emulated hardware that the plan's links need. */
export function machineOf(plan: Plan, node: PlannedNode, image: Uint8Array): MachineOptions {
  const { platform, links } = node;
  const xbee = drivenNetwork(plan, node, "xbee");
  const link = links.find(({ network }) => network === xbee?.name);
  const usualPins = platform.port.cpu === "cortex-m4" ? platform.port.xbee : undefined;
  return {
    platform,
    image,
    extras: ethernetOf(plan, node) === undefined ? [] : [ethernetPhy(platform)],
    xbee: link && (link.pins ?? usualPins),
    radio: drivenNetwork(plan, node, "radio")?.name,
  };
}
