// Which group each instance is in, and which node each group is on.

import { splitDevice } from "../devices/catalogue.ts";
import type { PlannedGroup, PlannedInstance } from "../plan/types.ts";
import type { WrittenInstance, WrittenManifest } from "../project/manifest.ts";
import { formatSize, MiB, shortDuration, size } from "../quantities.ts";
import type { Reader } from "../yaml/reader.ts";
import { quote } from "../yaml/report.ts";
import type { Topology } from "./topology.ts";

export interface Placement {
  /** Declared groups and instances' own. Their `instances` are not filled in yet. */
  groups: PlannedGroup[];
  /** By instance. One that could not be placed is left out. */
  groupOf: Map<string, PlannedGroup>;
}

const defaults = { watchdogMicros: 2_000_000, backoffMicros: 1_000_000 };

type Groups = ReadonlyMap<string, PlannedGroup>;
type Nodes = Topology["nodes"];

export function place(reader: Reader, manifest: WrittenManifest, { nodes }: Topology): Placement {
  const declared = declaredGroups(reader, manifest, nodes);
  const groupOf = new Map<string, PlannedGroup>();
  for (const instance of manifest.instances) {
    const group = findGroup(reader, instance, declared, nodes);
    if (group && nodes.has(group.node)) groupOf.set(instance.name.text, group);
  }
  return { groups: [...new Set([...declared.values(), ...groupOf.values()])], groupOf };
}

/** It knows a device's node even before `withDevices`. */
export function homeOf({ groupOf }: Placement, server: string): string | undefined {
  return splitDevice(server)?.node ?? groupOf.get(server)?.node;
}

/** For imports and the kernel's own. Their groups stay out of `groups`, as there is nothing to build. */
export function withUnbuilt({ groups, groupOf }: Placement, unbuilt: PlannedInstance[]): Placement {
  const members = unbuilt.map(({ name, group, node, location }): [string, PlannedGroup] => [
    name,
    { name: group, node, kernel: false, ...defaults, instances: [], location },
  ]);
  return { groups, groupOf: new Map([...groupOf, ...members]) };
}

/** Erasing a sector of an STM32 stops the chip for up to 4 s. */
const hardwareWatchdogMicros = 10_000_000;

/** Adds a group for the devices of each node that has any. */
export function withDevices({ groups, groupOf }: Placement, devices: PlannedInstance[]): Placement {
  const added = new Map<string, PlannedGroup>();
  const members = devices.map(({ name, group, node, location }) => {
    const settings = { ...defaults, watchdogMicros: hardwareWatchdogMicros, instances: [] };
    const own = added.get(group) ?? {
      name: group,
      node,
      kernel: false,
      hardware: true,
      ...settings,
      location,
    };
    added.set(group, own);
    return [name, own] as const;
  });
  return { groups: [...groups, ...added.values()], groupOf: new Map([...groupOf, ...members]) };
}

function declaredGroups(reader: Reader, manifest: WrittenManifest, nodes: Nodes): Groups {
  const groups = new Map<string, PlannedGroup>();
  const claimed = new Map<string, number>();
  for (const { name, node, kernel, settings } of manifest.groups) {
    const written = settings.memory;
    if (!nodes.has(node.text)) reader.unknown(node, "node", nodes.keys(), "add it under 'nodes'");
    const memory = reader.quantity(written, size(1, 2048 * MiB));
    groups.set(name.text, {
      name: name.text,
      node: node.text,
      kernel,
      ...(memory !== undefined && { memory }),
      watchdogMicros: reader.quantity(settings.watchdog, shortDuration) ?? defaults.watchdogMicros,
      backoffMicros: reader.quantity(settings.backoff, shortDuration) ?? defaults.backoffMicros,
      instances: [],
      location: reader.locate(name),
    });

    const platform = nodes.get(node.text)?.platform;
    if (!written || memory === undefined || !platform?.memory) continue;
    const others = claimed.get(node.text) ?? 0;
    if (others + memory <= platform.memory.ramSize) claimed.set(node.text, others + memory);
    else {
      const rest = others > 0 ? `, and its other groups take ${formatSize(others)}` : "";
      reader.error(
        written.value,
        "over-ram",
        `group ${quote(name.text)} asks for ${formatSize(memory)} of memory, but node ${quote(node.text)} (${platform.name}) has ${formatSize(platform.memory.ramSize)} of RAM${rest}`,
        "ask for less, or leave 'memory' out to get a share of what is free",
      );
    }
  }
  return groups;
}

function findGroup(
  reader: Reader,
  { name, in: where }: WrittenInstance,
  declared: Groups,
  nodes: Nodes,
): PlannedGroup | undefined {
  const group = declared.get(where.text);
  if (!nodes.has(where.text)) {
    if (group || reader.full) return group;
    const places = [...declared.keys(), ...nodes.keys()];
    return reader.unknown(where, "group or node", places, "add it under 'groups' or 'nodes'");
  }
  if (group) {
    const message = `${quote(where.text)} is ambiguous: it names both a group and a node`;
    return reader.error(where, "ambiguous-place", message, "rename the group or the node");
  }
  if (declared.has(name.text)) {
    return reader.error(
      where,
      "name-clash",
      `instance ${quote(name.text)} gets a group of its own on ${quote(where.text)}, but there is already a group named ${quote(name.text)}`,
      `write 'in: ${name.text}' to join that group, or rename the group or the instance`,
    );
  }
  const location = reader.locate(name);
  return { name: name.text, node: where.text, kernel: false, ...defaults, instances: [], location };
}
