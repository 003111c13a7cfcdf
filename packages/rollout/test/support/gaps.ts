// Follows each wire as the kernels would, by the rows that each node's own plan gives its table.

import {
  definitionOf,
  findNamed,
  lastHopOf,
  type Plan,
  routingOf,
  sleepDutiesOf,
} from "@ambience/manifest-model";
import type { Design, Rollout } from "../../src/index.ts";

/** The plan of each node that runs. */
export type Running = Map<string, Plan | undefined>;

export const runningOn = (design: Design | undefined): Running =>
  new Map(design?.plan.nodes.map(({ name }) => [name, design.plan]));

/** Each is "CLIENT > SERVER: what is wrong". */
export function gapsIn(running: Running): string[] {
  return [...running].flatMap(([name, plan]) => {
    if (!plan) return [];
    const wires = plan.bindings.filter(({ path }) => path[0] === name);
    const others = [
      ...plan.exports.flatMap(({ via, instance }) => (via === name ? instance : [])),
      ...plan.nodes.flatMap((node) => (node.updates?.via === name ? `${node.name}.updater` : [])),
    ];
    const missing = plan.instances
      .filter(({ node }) => node === name)
      .filter((each) => {
        const slots = wires.filter(({ client }) => client === each.name).map(({ slot }) => slot);
        return definitionOf(plan, each).needs.some(({ slot }) => !slots.includes(slot));
      });
    return [
      ...missing.map((each) => `${each.name} lacks a wire`),
      ...[...wires, ...others.map((server) => ({ client: name, server }))].flatMap((wire) => {
        const gap = gapOf(running, name, wire.client, wire.server);
        return gap ? `${wire.client} > ${wire.server}: ${gap}` : [];
      }),
    ];
  });
}

function gapOf(running: Running, origin: string, client: string, server: string) {
  const plan = running.get(origin);
  const groups = plan.groups.filter(({ node }) => node === origin);
  if (groups.some(({ instances }) => instances.includes(client) && instances.includes(server))) {
    return undefined;
  }
  const { remotes, routes } = routingOf(plan, findNamed(plan.nodes, origin));
  const home = remotes.find(({ instance }) => instance === server)?.node ?? origin;
  const hosted = running.get(home) && findNamed(running.get(home).instances, server);
  if (hosted?.node !== home) return `${home} does not run it`;
  const ways = routes.filter(({ path }) => path.at(-1) === home);
  if (home !== origin && ways.length === 0) return `${origin} has no route to ${home}`;
  return ways.map(({ path }) => gapOnRoute(running, path)).find(Boolean);
}

function gapOnRoute(running: Running, path: string[]): string | undefined {
  for (let at = 0; at < path.length; at += 2) {
    const name = path[at];
    const plan = running.get(name);
    if (!plan) return `${name} is off`;
    const node = findNamed(plan.nodes, name);
    const isOn = (member: string, network: string) =>
      findNamed(plan.nodes, member)?.links.some((link) => link.network === network);
    for (const side of [-1, 1].filter((side) => path[at + side])) {
      const [network, neighbour] = [path[at + side], path[at + 2 * side]];
      if (!isOn(name, network)) return `${name} is not on ${network}`;
      if (!node.platform.memory && !isOn(neighbour, network)) {
        return `${name} does not know ${neighbour}`;
      }
    }
    const forwards = routingOf(plan, node).forwards.some((each) => `${each.path}` === `${path}`);
    if (at > 0 && at < path.length - 1 && !forwards) return `${name} does not forward ${path}`;
  }
  return gapAtSleeper(running, path);
}

function gapAtSleeper(running: Running, path: string[]): string | undefined {
  const [holder, , sleeper] = lastHopOf(path);
  const dutiesOf = (name: string) =>
    sleepDutiesOf(running.get(name), findNamed(running.get(name).nodes, name));
  const has = (paths: string[][] | undefined, wanted: string[]) =>
    paths?.some((each) => `${each}` === `${wanted}`);
  if (!dutiesOf(sleeper)?.cycle) return undefined;
  const checkIns = dutiesOf(sleeper).holders.map((each) => each.path);
  if (!has(checkIns, lastHopOf(path))) return `${sleeper} does not check in with ${holder}`;
  if (!has(dutiesOf(holder)?.held, path)) return `${holder} does not hold for ${sleeper}`;
  return has(dutiesOf(path[0])?.called, path)
    ? undefined
    : `${path[0]} does not wait for ${sleeper}`;
}

/** Every state that the rollout passes through, in any order within a wave. */
function* statesOf(from: Design | undefined, { waves }: Rollout): Generator<Running> {
  const running = runningOn(from);
  for (const { moves } of waves) {
    for (let chosen = 1; chosen < 2 ** moves.length; chosen++) {
      const made = moves.filter((_, index) => (chosen >> index) & 1);
      yield new Map([...running, ...made.map(({ node, after }) => [node, after?.plan] as const)]);
    }
    for (const { node, after } of moves) running.set(node, after?.plan);
  }
}

export function allGaps(from: Design | undefined, rollout: Rollout): string[] {
  return [...new Set([...statesOf(from, rollout)].flatMap(gapsIn))];
}

/** The instances of both releases that run nowhere at some point. */
export function absentees(from: Design, to: Design, rollout: Rollout): string[] {
  const states = [...statesOf(from, rollout)];
  const runsIn = (running: Running, name: string) =>
    [...running].some(([node, plan]) => plan && findNamed(plan.instances, name)?.node === node);
  return from.plan.instances
    .map(({ name }) => name)
    .filter((name) => findNamed(to.plan.instances, name))
    .filter((name) => !states.every((running) => runsIn(running, name)));
}
