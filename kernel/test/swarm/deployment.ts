// A seed's topology and placement. The wiring is always the same, so that all seeds together have
// few distinct groups, and a seed needs no compiler.

import { platforms, type Role } from "@ambience/manifest-model";
import type { Dice } from "./dice.ts";

const wiring = {
  alpha: { service: "client", deps: { first: "east", second: "relay" } },
  beta: { service: "client", deps: { first: "east", second: "west" } },
  relay: { service: "relay", deps: { next: "west" } },
  east: { service: "server" },
  west: { service: "server" },
};

export type Member = keyof typeof wiring;
export const members = Object.keys(wiring) as Member[];

/** A manifest, less the instances' wiring. */
export interface Deployment {
  networks: Record<string, object>;
  nodes: Record<
    string,
    { platform: string; networks: Record<string, { role: Role }>; sleep?: object }
  >;
  groups: Record<string, { node: string; kernel: boolean; watchdog: string }>;
  /** The group or the node of each instance. */
  places: Record<Member, string>;
}

/** JSON is YAML too. */
export function manifestOf({ places, ...rest }: Deployment): string {
  const instances = members.map((name) => [name, { ...wiring[name], in: places[name] }]);
  return JSON.stringify({ format: 1, ...rest, instances: Object.fromEntries(instances) });
}

const platformNames = ["nodejs", "linux", "microbit-v2", "nrf52840-dk", "stm32f746-disco"];

export function drawDeployment(dice: Dice): Deployment {
  const names = Array.from({ length: dice.between(2, 5) }, (_, index) => `node${index}`);
  const nodes: Deployment["nodes"] = Object.fromEntries(
    names.map((name) => [name, { platform: dice.pick(platformNames), networks: {} }]),
  );
  const networks: Deployment["networks"] = {};
  const join = (from: string, to: string, isOneWay: boolean) => {
    const [caller, server] = [nodes[from], nodes[to]];
    if (!caller || !server || from === to) return;
    const name = `net${Object.keys(networks).length}`;
    networks[name] = drawNetwork(dice, [caller.platform, server.platform]);
    caller.networks[name] = { role: isOneWay ? "calls" : "both" };
    server.networks[name] = { role: isOneWay ? "serves" : "both" };
  };

  // Every node reaches every other: round a ring of one-way links, or along a tree.
  const isRing = dice.chance(0.3);
  for (const [index, name] of names.entries()) {
    if (isRing) join(names.at(index - 1) ?? name, name, true);
    else if (index > 0) join(dice.pick(names.slice(0, index)), name, false);
  }
  for (let shortcuts = dice.between(0, 3); shortcuts > 0; shortcuts--) {
    join(dice.pick(names), dice.pick(names), dice.chance(0.5));
  }
  return { networks, nodes, ...drawPlacement(dice, names) };
}

/** Puts some nodes to sleep, of those that no route needs to pass through. */
export function drawSleepers(dice: Dice, deployment: Deployment, canPlan: () => boolean): void {
  for (const node of Object.values(deployment.nodes)) {
    if (!dice.chance(0.7)) continue;
    node.sleep = {
      every: dice.pick(["400ms", "1s", "2500ms"]),
      awake: dice.pick(["1ms", "50ms", "300ms"]),
    };
    if (!canPlan()) delete node.sleep;
  }
}

function drawNetwork(dice: Dice, ends: string[]) {
  const [ours = [], theirs = []] = ends.map(
    (end) => platforms.find(({ name }) => name === end)?.links,
  );
  const kind = dice.pick(ours.filter((each) => theirs.includes(each)));
  return {
    kind,
    cost: dice.pick([500, 1000, 3000]),
    ...(kind !== "xbee" && dice.chance(0.5) && { mtu: dice.between(95, 240) }),
    latency: `${dice.pick([0, 1, 5, 40])}ms`,
    jitter: `${dice.pick([0, 0, 3, 60])}ms`,
    loss: dice.pick([0, 0, 0.02, 0.1, 0.2]),
    duplicate: dice.pick([0, 0, 0.05, 0.3]),
  };
}

function drawPlacement(dice: Dice, nodes: string[]) {
  const places = {
    alpha: "a",
    beta: "b",
    relay: "r",
    east: dice.chance(0.2) ? "a" : "e",
    west: "w",
  };
  const inKernel = dice.chance(0.3) ? dice.pick(Object.values(places)) : undefined;
  const groups = [...new Set(Object.values(places))].map((name) => [
    name,
    // A short watchdog, as a spin costs real time too.
    { node: dice.pick(nodes), kernel: name === inKernel, watchdog: "50ms" },
  ]);
  return { places, groups: Object.fromEntries(groups) };
}
