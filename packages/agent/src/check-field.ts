// Whether nodes can reach each other, once it is known which agent runs each.

import type { Diagnostic } from "@ambience/lidl-lang";
import { cardsOf, kindOf, linesOf, portOfBoard } from "@ambience/live-cluster";
import {
  allRoutes,
  isBoard,
  isLoopback,
  isTab,
  isVm,
  type Plan,
  type PlannedNode,
  parseAddress,
} from "@ambience/manifest-model";

/** Where a node runs, from its agent's enrolment and its last report. */
export interface Posting {
  agent: string;
  machine: string;
  emulatesBoards?: boolean;
}

interface End {
  node: PlannedNode;
  address: string | undefined;
  /** Absent for a board that stands by itself, and for a node that has no agent yet. */
  posting: Posting | undefined;
}

type Obstacle = { message: string; hint: string } | undefined;

/** Errors for the hops of the plan's routes that cannot work, each at the node to change. */
export function checkField(plan: Plan, postings: ReadonlyMap<string, Posting>): Diagnostic[] {
  const endOf = (name: string | undefined, network: string): End[] =>
    plan.nodes
      .filter((node) => node.name === name)
      .map((node) => ({
        node,
        address: node.links.find((link) => link.network === network)?.address,
        posting: postings.get(node.name),
      }));
  const problems = new Map<string, Diagnostic>();
  const check = (own: End, other: End, network: string) => {
    const obstacle = obstacleAt(plan, own, other, network);
    const key = `${own.node.name} ${network}`;
    if (!obstacle || problems.has(key)) return;
    problems.set(key, {
      ...own.node.location,
      severity: "error",
      code: "out-of-reach",
      ...obstacle,
    });
  };
  for (const path of allRoutes(plan)) {
    for (let at = 1; at < path.length; at += 2) {
      const network = path[at] ?? "";
      const [from, to] = [...endOf(path[at - 1], network), ...endOf(path[at + 1], network)];
      if (!from || !to) continue;
      check(from, to, network);
      check(to, from, network);
    }
  }
  return [...problems.values()];
}

function obstacleAt(plan: Plan, own: End, other: End, network: string): Obstacle {
  if ([own, other].some(({ node, posting }) => !posting && !isBoard(node))) return undefined;
  if (isEmulated(plan, own)) return ofEmulatedBoard(plan, own, other, network);
  if (isEmulated(plan, other)) return undefined;
  const kind = kindOf(plan, network);
  if (isBoard(own.node)) {
    return kind === "serial" ? ofBoardsLine(plan, own, other, network) : undefined;
  }
  return kind === "udp" || kind === "websocket"
    ? ofSocket(plan, own, other, network)
    : ofLine(plan, own, other, network);
}

function isEmulated(plan: Plan, { node, posting }: End): boolean {
  return isBoard(node) && posting?.emulatesBoards === true && portOfBoard(plan, node) === undefined;
}

function ofEmulatedBoard(plan: Plan, own: End, other: End, network: string): Obstacle {
  const isAlike = isEmulated(plan, other) || !isBoard(other.node);
  if (isAlike && other.posting?.agent === own.posting?.agent) return undefined;
  return {
    message: `'${own.node.name}' is emulated, and cannot reach '${other.node.name}' outside its agent on '${network}'`,
    hint: "enrol both with the agent that has --emulate-boards",
  };
}

function ofBoardsLine(plan: Plan, own: End, other: End, network: string): Obstacle {
  if (isBoard(other.node)) return undefined;
  const [board, host] = [own.node.name, other.node.name];
  if (portOfBoard(plan, own.node) === undefined) {
    return {
      message: `'${host}' has no serial port for the board '${board}' on '${network}'`,
      hint: `write it as in \`${network}: { address: /dev/ttyACM0 }\`, or start the board's agent with --emulate-boards`,
    };
  }
  if (own.posting?.agent === other.posting?.agent) return undefined;
  return {
    message: `the board '${board}' is on a serial port of '${host}', and is not enrolled with it`,
    hint: "enrol both with one agent, which opens the port",
  };
}

function ofSocket(plan: Plan, own: End, other: End, network: string): Obstacle {
  if (isVm(own.node) && isBoard(other.node) && cardsOf(plan, other.node).includes(network)) {
    return {
      message: `'${own.node.name}' runs in QEMU, and cannot reach the board '${other.node.name}' on '${network}'`,
      hint: "make it a linux node",
    };
  }
  const host = parseAddress(own.address)?.host;
  if (isTab(own.node) || host === undefined || !isLoopback(host)) return undefined;
  if (!isBoard(other.node) && own.posting?.machine === other.posting?.machine) return undefined;
  return {
    message: `'${own.node.name}' listens on loopback on '${network}', and '${other.node.name}' is on another machine`,
    hint: `give it its machine's address, as in \`${network}: { address: 192.168.1.2 }\``,
  };
}

/** A serial line or an XBee module, which an agent can model only among its own nodes. */
function ofLine(plan: Plan, own: End, other: End, network: string): Obstacle {
  if (own.address !== undefined) return undefined;
  const isBoardsOwn = isBoard(other.node) && linesOf(plan, other.node).includes(network);
  const isModelled = !isBoard(other.node) && other.address === undefined;
  if (isBoardsOwn || (isModelled && own.posting?.agent === other.posting?.agent)) return undefined;
  return {
    message: `'${own.node.name}' has no serial port on '${network}', by which to reach '${other.node.name}'`,
    hint: `write it as in \`${network}: { address: /dev/ttyUSB0 }\``,
  };
}
