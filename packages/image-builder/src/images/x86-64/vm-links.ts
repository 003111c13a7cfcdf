import { largestBoardDatagram, named } from "@ambience/manifest-model";
import { BuildFailure, errorAt } from "../../build-failure.ts";
import type { NodeBuild } from "../node-parts.ts";
import type { DrivenLinks } from "../table.ts";
import { udpSettings } from "../udp-settings.ts";

/** A row for each of a VM's networks, which are all `udp`. Its cards take them in this order. */
export function vmLinksOf(build: NodeBuild): DrivenLinks {
  const { plan, node } = build;
  const rows = node.links.map((link) => {
    const network = named(plan.networks, link.network);
    if (network.mtu <= largestBoardDatagram)
      return { network, settings: udpSettings(build, network) };
    const message = `'${node.name}' cannot use the udp network '${network.name}' outside the simulator`;
    const hint = `a packet holds ${largestBoardDatagram} bytes at most, so lower the network's \`mtu\``;
    throw new BuildFailure([errorAt(node.location, "link-not-built", message, hint)]);
  });
  return { console: undefined, rows };
}
