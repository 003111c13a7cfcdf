// Which of its networks a real board drives, and what its table tells each driver.

import {
  drivenNetwork,
  largestBoardDatagram,
  type NetworkKind,
  named,
  type PlannedNetwork,
  routedNetworks,
} from "@ambience/manifest-model";
import { BuildFailure, errorAt } from "../../build-failure.ts";
import type { NodeBuild } from "../node-parts.ts";
import type { DrivenLinks } from "../table.ts";
import { udpSettings } from "../udp-settings.ts";
import { radioSettings } from "./radio-settings.ts";

interface Driver {
  /** For people. */
  hardware: string;
  largestMtu: number;
  /** The words that its `open_KIND` in the kernel reads. It may throw a `BuildFailure`. */
  settings(build: NodeBuild, network: PlannedNetwork): number[];
}

/** Of every link but the console's. */
const drivers: Partial<Record<NetworkKind, Driver>> = {
  udp: { hardware: "one Ethernet port", largestMtu: largestBoardDatagram, settings: udpSettings },
  radio: {
    hardware: "one radio",
    largestMtu: 247,
    settings: ({ projectKey }, network) => radioSettings(projectKey, network),
  },
  xbee: { hardware: "one spare UART", largestMtu: 100, settings: xbeePins },
};

type PlacedNode = Pick<NodeBuild, "plan" | "node">;

/** All but the console's. */
export function drivenLinksOf(placed: PlacedNode): { network: PlannedNetwork; driver: Driver }[] {
  return networksOf(placed).flatMap((network) => {
    const driver = obstacleTo(placed, network) === undefined && drivers[network.kind];
    return driver ? [{ network, driver }] : [];
  });
}

export function boardLinksOf(build: NodeBuild): DrivenLinks {
  const rows = drivenLinksOf(build).map(({ network, driver }) => ({
    network,
    settings: driver.settings(build, network),
  }));
  return { console: drivenNetwork(build.plan, build.node, "serial")?.name, rows };
}

/** A link that the board cannot drive is an error if the plan needs it, and else a warning. */
export function checkBoardLinks(build: NodeBuild): void {
  const { plan, node } = build;
  const problems = networksOf(build).flatMap((network) => {
    const { name, kind } = network;
    const hint = obstacleTo(build, network);
    const message = `'${node.name}' cannot use the ${kind} network '${name}' outside the simulator`;
    return hint ? [{ name, problem: errorAt(node.location, "link-not-built", message, hint) }] : [];
  });
  const errors = problems.filter(({ name }) => routedNetworks(plan, node).has(name));
  if (errors.length > 0) throw new BuildFailure(errors.map(({ problem }) => problem));
  build.warn(problems.map(({ problem }) => ({ ...problem, severity: "warning" })));
}

function networksOf({ plan, node }: PlacedNode): PlannedNetwork[] {
  return node.links.map(({ network }) => named(plan.networks, network));
}

function obstacleTo({ plan, node }: PlacedNode, { name, kind, mtu }: PlannedNetwork) {
  const driver = drivers[kind];
  if (!driver && kind !== "serial") return `the ${node.platform.title} has no driver for it`;
  const driven = drivenNetwork(plan, node, kind)?.name;
  if (driven !== name) {
    const hardware = driver?.hardware ?? "one USB port";
    return `the ${node.platform.title} has ${hardware}, and that is on '${driven}'`;
  }
  if (!driver || mtu <= driver.largestMtu) return undefined;
  return `a packet holds ${driver.largestMtu} bytes at most, so lower the network's \`mtu\``;
}

function xbeePins({ node, board }: NodeBuild, network: PlannedNetwork): number[] {
  const pins = node.links.find((link) => link.network === network.name)?.pins ?? board?.xbee;
  if (pins) return [pins.tx, pins.rx];
  const message = `the ${node.platform.title} has no usual pins for the XBee on '${network.name}'`;
  const hint = "give the link its `tx` and `rx`";
  throw new BuildFailure([errorAt(node.location, "link-not-built", message, hint)]);
}
