// Which parts of a live cluster are real, and which of them the studio's tab holds.

import { isBoard, isTab, type Plan, type PlannedNode, updateWires } from "@ambience/manifest-model";
import type { BrowserLine, BrowserSide } from "@ambience/wasm-node";
import { deviceOf, kindOf, linesOf, neighboursOf, portOfBoard } from "./wiring.ts";

/** Names that are not of boards, or of `browser` nodes, are left out: a tab may know an older plan. */
export function browserSideOf(
  plan: Plan,
  wanted: readonly string[],
  toInvite: readonly string[] = [],
): BrowserSide {
  const boards = plan.nodes.filter((node) => isBoard(node) && wanted.includes(node.name));
  const plugged = boards.map(({ name }) => name);
  const browsers = plan.nodes.filter(isTab);
  const invited = browsers.map(({ name }) => name).filter((name) => toInvite.includes(name));
  const tabs = browsers.filter(({ name }) => !invited.includes(name));
  const touchesBoard = ({ name, links }: PlannedNode) =>
    links.some(({ network }) => neighboursOf(plan, name, network).some((n) => boards.includes(n)));
  const tab = tabs.find(touchesBoard) ?? tabs[0];
  const held = tab ? [tab, ...boards] : boards;

  const lineOf = (node: PlannedNode, network: string): BrowserLine[] => {
    const others = neighboursOf(plan, node.name, network);
    const line = { node: node.name, network, neighbours: others.map(({ name }) => name) };
    const isOpenedByServer = deviceOf(plan, node, network) !== undefined;
    if (kindOf(plan, network) === "serial") {
      const isLocal = !isOpenedByServer && others.some((other) => held.includes(other));
      return [{ ...line, kind: "serial", farEnd: isLocal ? "browser" : "server" }];
    }
    // A plugged-in board has its module on its own pins.
    if (node !== tab) return [];
    const needsModule = partnersOf(plan, node, network).some((other) =>
      isOnRealMedium(plan, other, network, { plugged, lines: [] }),
    );
    return [
      { ...line, kind: "xbee", farEnd: needsModule && !isOpenedByServer ? "port" : "server" },
    ];
  };
  const lines = held.flatMap((node) => linesOf(plan, node).flatMap((name) => lineOf(node, name)));
  return { tab: tab?.name, plugged, lines, ...(invited.length > 0 && { invited }) };
}

export function isInBrowser(browser: BrowserSide | undefined, node: string): boolean {
  return browser !== undefined && (browser.tab === node || browser.plugged.includes(node));
}

export function serverPortsOf(plan: Plan, plugged: readonly string[]) {
  return plan.nodes.flatMap((node) => {
    const path = isBoard(node) && !plugged.includes(node.name) && portOfBoard(plan, node);
    return path ? [{ node: node.name, path }] : [];
  });
}

export function isEmulated(plan: Plan, node: PlannedNode, plugged: readonly string[] = []) {
  return isBoard(node) && !plugged.includes(node.name) && portOfBoard(plan, node) === undefined;
}

/** Whether the node's end of a radio or a line is hardware, and not a model. */
export function isOnRealMedium(
  plan: Plan,
  node: PlannedNode,
  network: string,
  browser: BrowserSide | undefined,
): boolean {
  if (isBoard(node)) return !isEmulated(plan, node, browser?.plugged);
  const line = browser?.lines.find((each) => each.node === node.name && each.network === network);
  return line?.farEnd === "port" || deviceOf(plan, node, network) !== undefined;
}

/** The neighbours with which some route has the node exchange frames on that network. */
export function partnersOf(plan: Plan, node: PlannedNode, network: string): PlannedNode[] {
  const hops = [...plan.bindings, ...plan.exports, ...updateWires(plan)].flatMap(({ path }) =>
    path.flatMap((name, at) => (at % 2 && name === network ? [[path[at - 1], path[at + 1]]] : [])),
  );
  return neighboursOf(plan, node.name, network).filter(({ name }) =>
    hops.some((ends) => ends.includes(name) && ends.includes(node.name)),
  );
}
