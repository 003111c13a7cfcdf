// What differs between two checked projects. It needs no compiler, and is quick enough for a canvas.

import {
  type Binding,
  findNamed,
  type Plan,
  type PlannedInstance,
  splitDevice,
} from "@ambience/manifest-model";
import type {
  Changes,
  Design,
  ImagePart,
  InstanceChange,
  LinkChange,
  NodeDifference,
} from "../change-types.ts";
import { namesIn, nothing, wiresOf } from "../lookup.ts";
import { codeOf, essenceOf, sketchOf } from "./sketch.ts";

/** Without `from`, it is a first release. Keep a `Design` to compare again, and it is read once. */
export function changesBetween(from: Design | undefined = nothing, to: Design): Changes {
  const nodes = namesIn(from.plan.nodes, to.plan.nodes);
  return {
    instances: namesIn(from.plan.instances, to.plan.instances)
      .map((name) => instanceChange(from, to, name))
      .filter(({ kinds }) => kinds.length > 0),
    links: nodes.flatMap((node) => linkChanges(from.plan, to.plan, node)),
    nodes: nodes.map((node) => nodeDifference(from, to, node)),
  };
}

function instanceChange(from: Design, to: Design, instance: string): InstanceChange {
  const before = findNamed(from.plan.instances, instance);
  const after = findNamed(to.plan.instances, instance);
  if (!before) return { instance, ...(after && { to: after.node }), kinds: ["added"] };
  if (!after) return { instance, from: before.node, kinds: ["removed"] };
  const differs = (read: (design: Design, placed: PlannedInstance) => string) =>
    read(from, before) !== read(to, after);
  const kinds = [
    before.node !== after.node && ("moved" as const),
    before.node === after.node && before.group !== after.group && ("regrouped" as const),
    differs(codeOf) && ("recoded" as const),
    differs((_, { config, imported }) => essenceOf([config, imported])) &&
      ("reconfigured" as const),
    isRewired(from.plan, to.plan, before, after) && ("rewired" as const),
  ];
  return { instance, from: before.node, to: after.node, kinds: kinds.filter((kind) => !!kind) };
}

/** A wire to `local.led` leads to another device once its client has moved, yet is the same wire. */
function isRewired(from: Plan, to: Plan, before: PlannedInstance, after: PlannedInstance): boolean {
  const [old, next] = [wiresOf(from, before.name), wiresOf(to, after.name)];
  const carriedAlong = (server: string) => {
    const { node, device } = splitDevice(server) ?? {};
    return node === before.node ? `${after.node}.${device}` : server;
  };
  const isKept = ({ slot, server, limits }: Binding, now: Binding | undefined) =>
    now?.slot === slot &&
    [server, carriedAlong(server)].includes(now.server) &&
    essenceOf(limits) === essenceOf(now.limits);
  return old.length !== next.length || !old.every((wire, index) => isKept(wire, next[index]));
}

function linkChanges(from: Plan, to: Plan, node: string): LinkChange[] {
  const networksIn = (plan: Plan) =>
    findNamed(plan.nodes, node)?.links.map(({ network }) => network) ?? [];
  const [before, after] = [networksIn(from), networksIn(to)];
  const only = (these: string[], others: string[], kind: LinkChange["kind"]) =>
    these
      .filter((network) => !others.includes(network))
      .map((network) => ({ node, network, kind }));
  return [...only(after, before, "added"), ...only(before, after, "removed")];
}

function nodeDifference(from: Design, to: Design, node: string): NodeDifference {
  const [before, after] = [sketchOf(from, node), sketchOf(to, node)];
  if (!before || !after) {
    return { node, status: after ? "added" : "removed", parts: [], hostDiffers: false };
  }
  const parts = (Object.keys(after.image) as ImagePart[]).filter(
    (part) => before.image[part] !== after.image[part],
  );
  const status = parts.length > 0 ? "differs" : "same";
  return { node, status, parts, hostDiffers: before.host !== after.host };
}
