// What a node's image is made from, as texts that can be compared without a compiler. It follows
// packages/image-builder, and a test holds the two together.

import { memoize } from "@ambience/lidl-lang";
import {
  accessOf,
  canAdopt,
  compareNames,
  definitionOf,
  drivenNetwork,
  findNamed,
  fixedSettingsOf,
  greetedBy,
  hasOwnIpStack,
  isBoard,
  isFixedGroup,
  lanAddressOf,
  named,
  type Plan,
  type PlannedGroup,
  type PlannedInstance,
  type PlannedLink,
  type PlannedNode,
  type ProjectFiles,
  routingOf,
  type ServiceDefinition,
  sleepDutiesOf,
  sourcesIn,
} from "@ambience/manifest-model";
import type { ImageSummary } from "@ambience/wasm-node";
import type { Design, ImagePart } from "../change-types.ts";
import { wiresOf } from "../lookup.ts";

/** A release, or a bridging plan with the texts of both. */
export type Source = Design & { earlierFiles?: ProjectFiles };

export interface Sketch {
  image: Record<ImagePart, string>;
  /** What its host reads from the plan. */
  host: string;
  /** By group. */
  programs: Map<string, string>;
  /** Stands in for the real image's, in `replacementOf`. */
  summary: ImageSummary;
}

/** Where a thing is written, and what its comments say, reach no image. */
export const essenceOf = (value: unknown) =>
  JSON.stringify(value, (key, part) => (key === "location" || key === "doc" ? undefined : part));

const codeIn = memoize((files: ProjectFiles) =>
  memoize((service: ServiceDefinition) => {
    const { sources } = sourcesIn(service.folder, files);
    return essenceOf([service, [...sources]]);
  }),
);

/** All that the compiler reads for an instance's service. */
export function codeOf({ plan, files, earlierFiles }: Source, instance: PlannedInstance): string {
  return codeIn((instance.earlier && earlierFiles) || files)(definitionOf(plan, instance));
}

const sketchesOf = memoize((source: Source) =>
  memoize((node: PlannedNode) => drawSketch(source, node)),
);

/** Nothing if the plan lacks the node. */
export function sketchOf(source: Source, name: string): Sketch | undefined {
  const node = findNamed(source.plan.nodes, name);
  return node && sketchesOf(source)(node);
}

export function areAlike(one: Sketch | undefined, other: Sketch | undefined): boolean {
  return one?.summary.identity === other?.summary.identity && one?.host === other?.host;
}

function drawSketch(source: Source, node: PlannedNode): Sketch {
  const { plan } = source;
  const { platform, links: _, location: __, updates, ...settings } = node;
  const access = accessOf(plan, node);
  const { routes, remotes, forwards } = routingOf(plan, node);
  const groups = plan.groups
    .filter((group) => group.node === node.name && group.instances.length > 0)
    .map((group) => ({ ...group, program: programOf(source, group) }));
  const served = access.served.map(({ instance }) => instance);
  const grants = access.grants.map(({ binding: { client, server, kind }, frames }) => [
    ...[client, server, kind, ...frames],
  ]);
  const image = {
    platform: platform.name,
    settings: essenceOf([
      Object.entries(settings).sort(([a], [b]) => compareNames(a, b)),
      Boolean(updates),
    ]),
    links: essenceOf(linksOf(plan, node)),
    services: [
      essenceOf(served.map((each) => [each.name, definitionOf(plan, each).implements])),
      ...groups.map(({ name, program }) => name + program),
    ].join("\n"),
    wires: essenceOf([grants, remotes, access.peers]),
    routes: essenceOf([routes, forwards, sleepDutiesOf(plan, node)]),
  };
  const fixed = [
    essenceOf(fixedSettingsOf(plan, node)),
    ...groups.flatMap((group) => (isFixedGroup(node, group) ? group.program : [])),
  ].join("\n");
  const programs = new Map(groups.map(({ name, program }) => [name, program]));
  return {
    image,
    host: isBoard(node) ? "" : essenceOf(hostedBy(plan, node, served)),
    programs,
    summary: {
      identity: Object.values(image).join("\n"),
      ...(canAdopt(node) && { parts: { fixed, groups: Object.fromEntries(programs) } }),
    },
  };
}

function programOf(source: Source, { name: _, instances, ...settings }: PlannedGroup): string {
  const members = instances.map((name) => {
    const instance = named(source.plan.instances, name);
    const servers = wiresOf(source.plan, name).map(({ server }) => server);
    return essenceOf([name, instance.config, servers]) + codeOf(source, instance);
  });
  return [essenceOf(settings), ...members].join("\n");
}

/** A process is given most of its links as it runs. A board or a VM drives them itself. */
function linksOf(plan: Plan, node: PlannedNode): unknown {
  if (!hasOwnIpStack(node.platform)) return fixedSettingsOf(plan, node);
  return node.links.flatMap(({ network, pins }): unknown[] => {
    const { name, kind, mtu, channel } = named(plan.networks, network);
    if (isBoard(node) && drivenNetwork(plan, node, kind)?.name !== name) return [];
    if (kind === "serial") return [name];
    if (kind !== "udp") return [{ name, kind, mtu, channel, pins }];
    const addresses = [node, ...greetedBy(plan, node, name)].flatMap((each) => {
      const address = lanAddressOf(each, name);
      return address ? [each.name, address] : [];
    });
    return [{ name, mtu, addresses }];
  });
}

const byNetwork = (a: PlannedLink, b: PlannedLink) => compareNames(a.network, b.network);

function hostedBy(plan: Plan, node: PlannedNode, served: PlannedInstance[]): unknown {
  const networks = node.links.toSorted(byNetwork).map(({ network }) => {
    const { name, kind, mtu } = named(plan.networks, network);
    const members = plan.nodes.flatMap((member) => {
      const link = member.links.find((each) => each.network === name);
      return link ? [member.name, member.platform.name, link.role, link.address] : [];
    });
    return { name, kind, mtu, members };
  });
  const exports = plan.exports.flatMap(({ path: _, ...listener }) =>
    listener.via === node.name
      ? [listener, definitionOf(plan, named(plan.instances, listener.instance)).implements]
      : [],
  );
  const updated = plan.nodes.flatMap(({ name, updates }) =>
    updates?.via === node.name ? name : [],
  );
  return [networks, exports, served.flatMap(({ imported }) => imported ?? []), updated];
}
