import type { Diagnostic } from "@ambience/lidl-lang";
import type { Plan, PlannedNode } from "@ambience/manifest-model";
import { parseAddress } from "./address.ts";
import { isBoard, listeningLinks, neighboursOf, routedNetworks } from "./wiring.ts";

// A node's process takes about 70 MB, and an emulator 330 MB.
const maxNodes = 64;
const maxBoards = 8;
const maxDatagramBytes = 65_507;

const simulateIt = "the simulator runs it as it is";

/** What stops a plan from running live. It needs no build, so ask before one. */
export function checkLive(plan: Plan): Diagnostic[] {
  const excess = plan.nodes[maxNodes] ?? plan.nodes.filter(isBoard)[maxBoards];
  if (excess) {
    const message = `a live cluster has at most ${maxNodes} nodes, and ${maxBoards} of them boards`;
    return [problem(excess, "too-many-nodes", message, simulateIt)];
  }
  return plan.nodes.flatMap((node) => [
    ...checkAddresses(plan, node),
    ...unusedAddresses(plan, node),
    ...checkLinks(plan, node),
  ]);
}

/** Whoever writes a serial device's path expects it to be opened. */
function unusedAddresses(plan: Plan, node: PlannedNode): Diagnostic[] {
  const used = listeningLinks(plan, node).map(({ network }) => network);
  return node.links
    .filter(({ network, address }) => address !== undefined && !used.includes(network))
    .map(({ network }) => {
      const message = `the address of '${node.name}' on '${network}' is not used`;
      const hint = "only a nodejs node's udp and websocket links have one; boards are emulated";
      return { ...problem(node, "unused-address", message, hint), severity: "warning" };
    });
}

function checkAddresses(plan: Plan, node: PlannedNode): Diagnostic[] {
  const hint = "write one such as 127.0.0.1:9000, or leave it out to have one assigned";
  return listeningLinks(plan, node)
    .filter(({ address }) => parseAddress(address) === undefined)
    .map(({ network }) => {
      const message = `the address of '${node.name}' on '${network}' is not one IPv4 host and port`;
      return problem(node, "bad-address", message, hint);
    });
}

function checkLinks(plan: Plan, node: PlannedNode): Diagnostic[] {
  return [...routedNetworks(plan, node)].flatMap((network) => {
    const reason = linkObstacle(plan, node, network);
    const message = `'${node.name}' cannot use '${network}' in a live cluster: ${reason}`;
    return reason === undefined ? [] : [problem(node, "no-live-link", message, simulateIt)];
  });
}

function linkObstacle(plan: Plan, node: PlannedNode, name: string): string | undefined {
  const network = plan.networks.find((each) => each.name === name);
  switch (network?.kind) {
    case "websocket":
      return undefined;
    case "udp":
      return network.mtu > maxDatagramBytes
        ? `its mtu is over a datagram's ${maxDatagramBytes} bytes`
        : undefined;
    case "serial":
      return neighboursOf(plan, node.name, name).length > 1
        ? "a serial line has only two ends"
        : undefined;
    default:
      return `${network?.kind} links are only simulated`;
  }
}

function problem(node: PlannedNode, code: string, message: string, hint: string): Diagnostic {
  return { ...node.location, severity: "error", code, message, hint };
}
