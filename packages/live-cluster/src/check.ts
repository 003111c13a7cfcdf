import type { Diagnostic } from "@ambience/lidl-lang";
import {
  isBoard,
  isLinux,
  isVm,
  type Plan,
  type PlannedNode,
  parseAddress,
  routedNetworks,
} from "@ambience/manifest-model";
import { type BrowserSide, xbeeAddressOf } from "@ambience/wasm-node";
import { isEmulated, isOnRealMedium, partnersOf } from "./browser-side.ts";
import { cardsOf } from "./ethernet/cards.ts";
import { checkEthernet } from "./ethernet/check.ts";
import { problem, unusedAddress } from "./problems.ts";
import { checkSecrets } from "./rest/secrets.ts";
import { readTls } from "./rest/tls.ts";
import { isSerialDevice } from "./wires/serial-device.ts";
import { maxXBeePayloadBytes } from "./wires/xbee-air.ts";
import { deviceOf, kindOf, linesOf, listeningLinks, neighboursOf, portOfBoard } from "./wiring.ts";

// A node's process takes about 70 MB, and the emulator 330 MB or more.
const maxNodes = 64;
const maxBoards = 8;
const maxDatagramBytes = 65_507;

const simulateIt = "the simulator runs it as it is";

/** What stops a plan from running live. It needs no build, so ask before one. */
export function checkLive(plan: Plan, browser?: BrowserSide): Diagnostic[] {
  const emulated = plan.nodes.filter((node) => isEmulated(plan, node, browser?.plugged));
  const excess = plan.nodes[maxNodes] ?? emulated[maxBoards];
  if (excess) {
    const message = `a live cluster has at most ${maxNodes} nodes, and ${maxBoards} of them emulated`;
    return [problem(excess, "too-many-nodes", message, simulateIt)];
  }
  const ofNodes = plan.nodes.flatMap((node) => [
    ...checkMachine(node),
    ...checkAddresses(plan, node),
    ...checkDevices(plan, node, browser),
    ...checkMix(plan, node, browser),
    ...checkEthernet(plan, node, browser?.plugged),
    ...unusedAddresses(plan, node),
    ...checkLinks(plan, node),
  ]);
  return [...ofNodes, ...checkSecrets(plan)];
}

/** What stops an agent from running one node. `folder` has its exports' TLS files. */
export function checkHosted(
  plan: Plan,
  node: PlannedNode,
  { folder, emulatesBoards }: { folder: string; emulatesBoards: boolean },
): Diagnostic[] {
  const instances = plan.instances.filter((each) => each.node === node.name);
  return [
    ...checkMachine(node),
    ...checkAddresses(plan, node),
    ...checkDevices(plan, node),
    ...checkBoardsPort(plan, node, emulatesBoards),
    ...checkLinks(plan, node),
    ...checkSecrets({ ...plan, instances }),
    ...checkTlsFiles(plan, node, folder),
  ];
}

function checkBoardsPort(plan: Plan, node: PlannedNode, emulatesBoards: boolean): Diagnostic[] {
  const port = portOfBoard(plan, node);
  if (!isBoard(node) || (port === undefined ? emulatesBoards : isSerialDevice(port))) return [];
  const hint = "give its serial link an address such as /dev/ttyACM0, or use --emulate-boards";
  return [problem(node, "bad-address", `the board '${node.name}' has no serial port`, hint)];
}

function checkTlsFiles(plan: Plan, node: PlannedNode, folder: string): Diagnostic[] {
  return plan.exports.flatMap((each) => {
    try {
      if (each.via === node.name && each.tls) readTls(folder, each.tls);
      return [];
    } catch (error) {
      const message = `'${each.instance}' is exported, and ${(error as Error).message}`;
      return [problem(each, "bad-tls", message, `a relative path leads from ${folder}`)];
    }
  });
}

function checkMachine(node: PlannedNode): Diagnostic[] {
  if (isVm(node) && process.platform === "win32") {
    const message = `'${node.name}' is a VM, which runs live on Windows only inside WSL`;
    return [problem(node, "wrong-machine", message, simulateIt)];
  }
  if (!isLinux(node) || (process.platform === "linux" && process.arch === "x64")) return [];
  const message = `'${node.name}' is a linux node, which runs live only on x86-64 Linux`;
  return [problem(node, "wrong-machine", message, simulateIt)];
}

function checkDevices(plan: Plan, node: PlannedNode, browser?: BrowserSide): Diagnostic[] {
  const lines = linesOf(plan, node);
  return node.links.flatMap(({ network, address }) => {
    if (address === undefined || !lines.includes(network)) return [];
    if (!isSerialDevice(address)) {
      const message = `the address of '${node.name}' on '${network}' is not a serial port`;
      return [problem(node, "bad-address", message, "write one such as /dev/ttyUSB0, or none")];
    }
    const unreached = neighboursOf(plan, node.name, network).find(
      (other) => !isBoard(other) && !isOnRealMedium(plan, other, network, browser),
    );
    if (!unreached || deviceOf(plan, node, network) === undefined) return [];
    const message = `'${node.name}' has a real port on '${network}', and '${unreached.name}' has none`;
    return [problem(node, "bad-address", message, "give every member an address, or none")];
  });
}

/** A real radio and a modelled one cannot hear each other. It is reported at the modelled end. */
export function checkMix(plan: Plan, node: PlannedNode, browser?: BrowserSide): Diagnostic[] {
  return [...routedNetworks(plan, node)].flatMap((network) => {
    const kind = kindOf(plan, network);
    if (kind !== "radio" && kind !== "xbee") return [];
    if (isOnRealMedium(plan, node, network, browser)) return [];
    const real = partnersOf(plan, node, network).find(
      // `checkDevices` speaks of two that are not boards.
      (other) => [node, other].some(isBoard) && isOnRealMedium(plan, other, network, browser),
    );
    if (!real) return [];
    const mine = isBoard(node) ? "is emulated" : "has a modelled XBee module";
    const theirs = isBoard(real) ? "is plugged in" : "has a real one";
    const message = `'${node.name}' ${mine} and '${real.name}' ${theirs}, so they cannot hear each other on '${network}'`;
    const hint = isBoard(node)
      ? `plug in '${node.name}' too, or emulate every member of '${network}'`
      : `give it a real module with an address such as /dev/ttyUSB0, or emulate '${real.name}'`;
    return [problem(node, "real-and-emulated", message, hint)];
  });
}

function unusedAddresses(plan: Plan, node: PlannedNode): Diagnostic[] {
  const used = [
    ...listeningLinks(plan, node).map(({ network }) => network),
    ...linesOf(plan, node),
    ...cardsOf(plan, node),
  ];
  const hint = "remove it: the node opens no socket or port on that network";
  return node.links
    .filter(({ network, address }) => address !== undefined && !used.includes(network))
    .map(({ network }) => unusedAddress(node, network, hint));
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

export function checkLinks(plan: Plan, node: PlannedNode): Diagnostic[] {
  return [...routedNetworks(plan, node)].flatMap((network) => {
    const reason = linkObstacle(plan, node, network);
    const message = `'${node.name}' cannot use '${network}' in a live cluster: ${reason}`;
    return reason === undefined ? [] : [problem(node, "no-live-link", message, simulateIt)];
  });
}

function linkObstacle(plan: Plan, node: PlannedNode, name: string): string | undefined {
  const network = plan.networks.find((each) => each.name === name);
  switch (network?.kind) {
    case undefined:
    case "websocket":
    case "radio":
      return undefined;
    case "udp":
      return network.mtu > maxDatagramBytes
        ? `its mtu is over a datagram's ${maxDatagramBytes} bytes`
        : undefined;
    case "serial":
      return neighboursOf(plan, node.name, name).length > 1
        ? "a serial line has only two ends"
        : undefined;
    case "xbee":
      return network.mtu > maxXBeePayloadBytes
        ? `its mtu is over an XBee packet's ${maxXBeePayloadBytes} bytes`
        : sharedXBeeAddress(plan, node, name);
  }
}

function sharedXBeeAddress(plan: Plan, node: PlannedNode, network: string): string | undefined {
  const twin = neighboursOf(plan, node.name, network).find(
    ({ name }) => xbeeAddressOf(name) === xbeeAddressOf(node.name),
  );
  return twin && `its name gives the same XBee address as '${twin.name}', so rename one`;
}
