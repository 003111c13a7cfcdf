// The plan of one node that has taken some of its steps. Each instance in it is wholly of one
// release, with that release's code and wires, and so is each group.

import { firstOfEach, groupBy } from "@ambience/basics";
import {
  allRoutes,
  type Binding,
  compareNames,
  definitionOf,
  findNamed,
  inNameOrder,
  named,
  nodesOn,
  type Plan,
  type PlannedGroup,
  type PlannedInstance,
  type PlannedNode,
  routedNetworks,
  startOrder,
  updateWires,
} from "@ambience/manifest-model";
import type { Design } from "../change-types.ts";
import { codeOf } from "../changes/sketch.ts";
import { wiresOf } from "../lookup.ts";
import type { Step } from "./steps.ts";
import { endsOf, routesByEnds } from "./uses.ts";

/** Something of the old release or of the new. */
interface Sided<T> {
  side: Plan;
  item: T;
}

const byName = ({ name }: { name: string }) => name;

export function bridgeFor(from: Design, to: Design, node: string, taken: Step[]): Plan {
  const hasSwitched = taken.some(({ kind, instance }) => kind === "switch" && !instance);
  // The node's own settings, and what it takes the others' to be, are those of `own`.
  const [own, other] =
    hasSwitched || !findNamed(from.plan.nodes, node) ? [to.plan, from.plan] : [from.plan, to.plan];
  const changed = new Set(taken.flatMap(({ instance }) => instance ?? []));
  const here = (side: Plan, isChanged: boolean) =>
    side.instances.flatMap((item) =>
      item.node === node && changed.has(item.name) === isChanged ? { side, item } : [],
    );
  const { groups, hosted } = regroup(from.plan, to.plan, [
    ...here(to.plan, true),
    ...here(from.plan, false),
  ]);

  const settled = hasSwitched ? to.plan : from.plan;
  const wires = hosted.flatMap(({ side, item }) =>
    wiresOf(side, item.name).map((wire) => ({ side, item: wire })),
  );
  const groupOf = new Map(hosted.map(({ item }) => [item.name, item.group]));
  const isDirect = ({ client, server, path }: Binding) =>
    path.length === 1 && groupOf.get(client) === groupOf.get(server);
  const exports = settled.exports.filter(({ via }) => via === node);
  const nodes = unitedNodes(own, other, node, settled, hosted);

  // A table has one place for each server, and one set of routes to each node: the newest.
  const calls = [
    ...wires.filter(({ item }) => !isDirect(item)),
    ...exports.map(({ instance, path }) => ({ side: settled, item: { server: instance, path } })),
    ...updateWires(settled).flatMap((item) =>
      item.path[0] === node ? { side: settled, item } : [],
    ),
  ].sort((a, b) => Number(b.side === to.plan) - Number(a.side === to.plan));
  const destinations = firstOfEach(calls, ({ item }) => item.server);
  const ways = firstOfEach(destinations, ({ item }) => endsOf(item.path));
  const pathTo = new Map(
    destinations.map(({ item: { server, path } }) => [
      server,
      ways.find(({ item }) => endsOf(item.path) === endsOf(path))?.item.path ?? path,
    ]),
  );
  const bindings = wires
    .map(({ item }) => (isDirect(item) ? item : rebound(item, pathTo.get(item.server) ?? [])))
    .sort((a, b) => compareNames(a.client, b.client) || compareNames(a.slot, b.slot));

  const elsewhere = [
    ...destinations.map(({ side, item }) => ({ side, item: named(side.instances, item.server) })),
    ...[own, other].flatMap((side) => side.instances.map((item) => ({ side, item }))),
  ].filter(({ item }) => item.node !== node);
  const instances = firstOfEach([...hosted, ...elsewhere], ({ item }) => item.name).map(
    ({ side, item }) => (side === to.plan ? item : withEarlierCode(from, to, item)),
  );
  const pictures = own.pictures ?? other.pictures;
  return {
    networks: inNameOrder(firstOfEach([...own.networks, ...other.networks], byName)),
    nodes,
    groups: inStartOrder(groups, groupOf, bindings),
    instances: inNameOrder(instances),
    bindings,
    exports: exports.map((each) => ({ ...each, path: pathTo.get(each.instance) ?? each.path })),
    services: inNameOrder(firstOfEach([...to.plan.services, ...from.plan.services], byName)),
    bridge: {
      node,
      routes: inTableOrder([
        ...ways.flatMap(({ side, item }) => routesByEnds(side).get(endsOf(item.path)) ?? []),
        ...[own, other].flatMap(allRoutes).filter((route) => reaches(route, node)),
      ]),
      networks: [own, other].flatMap((side) => [...routedNetworks(side, named(nodes, node))]),
    },
    ...(pictures && { pictures }),
  };
}

/**
 * Where both releases have a group of one name, the name goes to the one that holds those who stay,
 * or else to the new one. Devices share the node's peripherals, so they are always one group.
 */
function regroup(from: Plan, to: Plan, copies: Sided<PlannedInstance>[]) {
  const stays = ({ name, node }: PlannedInstance) =>
    [from, to].every((side) => findNamed(side.instances, name)?.node === node);
  const groups: PlannedGroup[] = [];
  const renamed = new Map<string, string>();
  for (const [name, namesakes] of groupBy(copies, ({ item }) => item.group)) {
    const parts = [to, from].flatMap((side) => {
      const group = findNamed(side.groups, name);
      const members = namesakes.flatMap((copy) => (copy.side === side ? copy.item.name : []));
      const instances = group?.instances.filter((member) => members.includes(member)) ?? [];
      return group && instances.length > 0 ? { ...group, instances } : [];
    });
    const [next, old] = parts;
    if (!next || !old) groups.push(...parts);
    else if (next.hardware) {
      groups.push({ ...next, instances: [...next.instances, ...old.instances].sort(compareNames) });
    } else {
      const oldStays = old.instances.some((member) => stays(named(from.instances, member)));
      const [keeper, yielder] = oldStays ? [old, next] : [next, old];
      const passing = `${name}.${oldStays ? "arriving" : "leaving"}`;
      groups.push(keeper, { ...yielder, name: passing });
      for (const member of yielder.instances) renamed.set(member, passing);
    }
  }
  const hosted = copies.map(({ side, item }) => ({
    side,
    item: { ...item, group: renamed.get(item.name) ?? item.group },
  }));
  return { groups, hosted };
}

/** A wire within a group is not held to its limits, so neither is one that only passes through IPC. */
function rebound({ limits, ...wire }: Binding, path: string[]): Binding {
  const kind = path.length > 1 ? "network" : "ipc";
  return { ...wire, kind, path, ...(limits && wire.kind !== "direct" && { limits }) };
}

function withEarlierCode(from: Design, to: Design, instance: PlannedInstance): PlannedInstance {
  const isKept =
    findNamed(to.plan.services, instance.service) &&
    codeOf(to, instance) === codeOf(from, instance);
  return isKept ? instance : { ...instance, earlier: definitionOf(from.plan, instance) };
}

/** The nodes of both releases, each with the links of both. */
function unitedNodes(
  own: Plan,
  other: Plan,
  viewer: string,
  settled: Plan,
  hosted: Sided<PlannedInstance>[],
): PlannedNode[] {
  const facts = hosted.flatMap(({ side, item }) =>
    (named(side.nodes, viewer).facts ?? []).filter(({ instance }) => instance === item.name),
  );
  const united = firstOfEach([...own.nodes, ...other.nodes], byName).map((node) => {
    const { facts: _, updates: __, ...rest } = node;
    const all = [...node.links, ...(findNamed(other.nodes, node.name)?.links ?? [])];
    const links = firstOfEach(all, ({ network }) => network);
    const updates = findNamed(settled.nodes, node.name)?.updates;
    const measured = node.name === viewer ? inNameOrder(firstOfEach(facts, byName)) : node.facts;
    return {
      ...rest,
      links,
      ...(findNamed(other.nodes, node.name)?.isHolder && { isHolder: true as const }),
      ...(updates && { updates }),
      ...(measured?.length && { facts: measured }),
    };
  });
  return inNameOrder(united);
}

function inStartOrder(groups: PlannedGroup[], groupOf: Map<string, string>, wires: Binding[]) {
  const needs = wires.flatMap(({ kind, client, server }): [string, string][] =>
    kind === "network" ? [] : [[groupOf.get(client) ?? "", groupOf.get(server) ?? ""]],
  );
  return startOrder(groups.map(byName), needs).flatMap((name) => findNamed(groups, name) ?? []);
}

const reaches = (route: string[], node: string) => nodesOn(route).includes(node, 1);

/** As `allRoutes` has them, so that a bridge with a release's routes has that release's table. */
function inTableOrder(routes: string[][]): string[][] {
  const compareAt = (at: number, a: string[], b: string[]) =>
    compareNames(a.at(at) ?? "", b.at(at) ?? "");
  return firstOfEach(routes, String).sort((a, b) => compareAt(-1, a, b) || compareAt(0, a, b));
}
