import type { Diagnostic } from "@ambience/lidl-lang";
import { isBoard, type Plan, type PlannedNode, routedNetworks } from "@ambience/manifest-model";
import type { BrowserSide } from "@ambience/wasm-node";
import { checkLinks, checkMix } from "../check.ts";
import { problem, unusedAddress } from "../problems.ts";
import { kindOf, linesOf } from "../wiring.ts";

const confinedLimits = { nodes: 128, hosted: 16, linesOfNode: 8, frameBytes: 64 << 10 };

const simulateIt = "simulate it instead";

/** What stops a plan from running with no sockets, devices or native code. `tabs` hold the rest. */
export function checkConfined(plan: Plan, tabs: BrowserSide[]): Diagnostic[] {
  const sideOf = ({ name }: PlannedNode) =>
    tabs.find(({ tab, plugged }) => tab === name || plugged.includes(name));
  const { nodes, hosted } = confinedLimits;
  const excess = plan.nodes[nodes] ?? plan.nodes.filter((node) => !sideOf(node))[hosted];
  if (excess) {
    const message = `a lab runs at most ${nodes} nodes live, and ${hosted} of them on its server`;
    return [problem(excess, "too-many-nodes", message, simulateIt)];
  }
  const together = {
    plugged: tabs.flatMap(({ plugged }) => plugged),
    lines: tabs.flatMap(({ lines }) => lines),
  };
  const refusals = plan.nodes.flatMap((node) =>
    obstaclesOf(plan, node, sideOf(node) !== undefined).map((message) =>
      problem(node, "not-in-a-lab", message, simulateIt),
    ),
  );
  const imports = plan.instances
    .filter(({ imported }) => imported)
    .map((instance) => {
      const message = `'${instance.name}' is an import, and a lab calls no outside service`;
      return problem(instance, "not-in-a-lab", message, simulateIt);
    });
  if (refusals.length + imports.length > 0) return [...refusals, ...imports];
  return plan.nodes.flatMap((node) => [
    ...checkMix(plan, node, together),
    ...checkLinks(plan, node),
    ...unusedAddresses(node),
  ]);
}

function obstaclesOf(plan: Plan, node: PlannedNode, isInTab: boolean): string[] {
  const { name, platform, links } = node;
  if (isBoard(node) && !isInTab) {
    return [`a lab emulates no board, so '${name}' must be plugged into a tab`];
  }
  if (platform.port.cpu === "x86-64") {
    return [`'${name}' is a ${platform.name} node, and a lab runs no native code`];
  }
  const { linesOfNode, frameBytes } = confinedLimits;
  if (linesOf(plan, node).length > linesOfNode) {
    return [
      `'${name}' has more than the ${linesOfNode} serial and XBee lines that a lab gives a node`,
    ];
  }
  const routed = routedNetworks(plan, node);
  return links.flatMap(({ network, address }) => {
    const { kind, mtu = 0 } = plan.networks.find((each) => each.name === network) ?? {};
    if (address !== undefined && linesOf(plan, node).includes(network)) {
      return `'${name}' has an address on '${network}', and a lab opens none of its server's serial ports`;
    }
    if (kind === "udp" && isBoard(node) && routed.has(network)) {
      return `'${name}' uses Ethernet on '${network}', which does not reach a lab`;
    }
    return mtu > frameBytes
      ? `'${name}' is on '${network}', whose mtu is over the ${frameBytes >> 10} KiB that a lab carries`
      : [];
  });
}

function unusedAddresses(node: PlannedNode): Diagnostic[] {
  const hint = "a lab carries the frames itself, and opens no socket";
  return node.links
    .filter(({ address }) => address !== undefined && !isBoard(node))
    .map(({ network }) => unusedAddress(node, network, hint));
}

/** The tab's side, with the networks on which it would have dialled. */
export function withRelays(plan: Plan, side: BrowserSide): BrowserSide {
  const { links = [] } = plan.nodes.find(({ name }) => name === side.tab) ?? {};
  const networks = links.map(({ network }) => network);
  return { ...side, relayed: networks.filter((name) => kindOf(plan, name) === "websocket") };
}
