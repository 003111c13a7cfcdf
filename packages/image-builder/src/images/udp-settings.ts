// What the table of a board or a VM says of its Ethernet. It holds only what the manifest says, and
// never an address that a live cluster assigns, so one image serves every run and any LAN.

import {
  type Address,
  ethernetPinsOf,
  everyHost,
  greetedBy,
  hostNumber,
  idOf,
  lanAddressOf,
  type PlannedNetwork,
  type PlannedNode,
  parseAddress,
} from "@ambience/manifest-model";
import { BuildFailure, errorAt } from "../build-failure.ts";
import { vmNeighbourLimit } from "../compile/kernel-parts.ts";
import type { NodeBuild } from "./node-parts.ts";

/** As kernel/net has it. */
const boardNeighbourLimit = 32;
const dhcpPorts = [67, 68];

/** A board's RMII pins, and then what `card_link` in kernel/net reads. */
export function udpSettings({ plan, node }: NodeBuild, { name }: PlannedNetwork): number[] {
  const neighbours = plan.nodes.filter(
    (other) => other !== node && other.links.some(({ network }) => network === name),
  );
  const own = checkedAddress(node, name, neighbours);
  const row = (id: number, at: Address | undefined) =>
    at ? [id, hostNumber(at.host), at.port] : [];
  return [
    ...ethernetPinsOf(node.platform),
    ...row(idOf(name), own),
    ...greetedBy(plan, node, name).flatMap((other) => row(other.id, lanAddressOf(other, name))),
  ];
}

function checkedAddress(node: PlannedNode, network: string, neighbours: PlannedNode[]): Address {
  const refuse = (code: string, message: string, hint: string) =>
    new BuildFailure([errorAt(node.location, code, message, hint)]);
  const subject = `the address of '${node.name}' on '${network}'`;
  const [machine, neighbourLimit] = node.platform.memory
    ? ["a board", boardNeighbourLimit]
    : ["a VM", vmNeighbourLimit];
  const own = lanAddressOf(node, network);
  if (!own) {
    const hint = "write one such as 192.168.1.50 or 192.168.1.50:9000, or leave it out for DHCP";
    throw refuse("bad-address", `${subject} is not one IPv4 host and port`, hint);
  }
  if (dhcpPorts.includes(own.port)) {
    throw refuse("bad-address", `${subject} has DHCP's port`, "choose another, or leave it out");
  }
  const hostOf = ({ links }: PlannedNode) =>
    parseAddress(links.find((link) => link.network === network)?.address)?.host;
  const twin = own.host !== everyHost && neighbours.find((other) => hostOf(other) === own.host);
  if (twin) {
    const message = `${subject} has the same host as that of '${twin.name}'`;
    throw refuse("bad-address", message, `${machine} needs a host address of its own`);
  }
  if (neighbours.length > neighbourLimit) {
    const message = `'${node.name}' has ${neighbours.length} neighbours on '${network}', and ${machine} keeps track of ${neighbourLimit}`;
    throw refuse("too-many-neighbours", message, "split the network, with a node on both parts");
  }
  return own;
}
