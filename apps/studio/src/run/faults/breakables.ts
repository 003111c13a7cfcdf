// The things on the canvas that can have a fault, and which fault each has.

import { describeConditions, type NetworkPart, type Plan } from "@ambience/manifest-model";
import type { StandingFaults } from "@ambience/wasm-node";
import type { Link, Selection } from "../../shell/view.ts";

export type Breakable = { kind: "network" | "node" | "group"; name: string } | Link;

export function breakablesOf({ networks, nodes, groups }: Plan): Breakable[] {
  // A group with no instance is in no image.
  const filled = groups.filter(({ instances }) => instances.length > 0);
  return [
    ...networks.map(({ name }) => ({ kind: "network", name }) as const),
    ...nodes.map(({ name }) => ({ kind: "node", name }) as const),
    ...filled.map(({ name }) => ({ kind: "group", name }) as const),
    ...nodes.flatMap(({ name: node, links }) =>
      links.map(({ network }) => ({ kind: "link", node, network }) as const),
    ),
  ];
}

/** What breaking a selection comes to. A service goes down with its group. */
export function breakableOf(thing: Selection, { groups }: Plan): Breakable | undefined {
  if (thing.kind === "wire") return undefined;
  if (thing.kind === "link") return thing;
  const { kind, name } = thing;
  if (kind !== "instance") return { kind, name };
  const group = groups.find(({ instances }) => instances.includes(name));
  return group && { kind: "group", name: group.name };
}

/** Such as `network usb` or `link usb at shed`. */
export function describe(thing: Breakable): string {
  return `${thing.kind} ${thing.kind === "link" ? nameOf(partOf(thing)) : thing.name}`;
}

export function nameOf({ network, at }: NetworkPart): string {
  return at ? `${network} at ${at}` : network;
}

/** Of a network or a link. */
export function partOf(thing: Breakable): NetworkPart {
  return thing.kind === "link"
    ? { network: thing.network, at: thing.node }
    : { network: thing.name };
}

const isSame = (a: NetworkPart) => (b: NetworkPart) => a.network === b.network && a.at === b.at;

export function faultOf(thing: Breakable, faults: StandingFaults) {
  const among = (...names: ("crashed" | "off" | "restarted")[]) =>
    names.find((fault) => "name" in thing && faults[fault].includes(thing.name));
  if (thing.kind === "group") return among("crashed");
  if (thing.kind === "node") return among("off", "restarted");
  return (["cut", "degraded"] as const).find((fault) => faults[fault].some(isSame(partOf(thing))));
}

/** Each key with its value, as a scenario spells them. */
export function conditionsOf(part: NetworkPart, { degraded }: StandingFaults) {
  return describeConditions(degraded.find(isSame(part))?.conditions ?? {});
}
