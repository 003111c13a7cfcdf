// What of a manifest the DSL cannot say, for the extension.

import type { Plan } from "@ambience/manifest-model";
import { isNull, type YamlNode } from "@ambience/manifest-model/yaml";
import { isUsableAddress } from "../import/hardware.ts";
import { type Data, type DataMap, dataMap, mapIn } from "../settings.ts";
import type { ExportedGroup } from "./group-names.ts";

/** A scalar is a number or a truth value only if writing that gives the same text again. */
export function dataOf(node: YamlNode): Data {
  if (node.kind === "list") return node.items.map(dataOf);
  if (node.kind === "map") {
    return new Map(node.entries.map(({ key, value }) => [key.text, dataOf(value)]));
  }
  const { text, style } = node;
  if (style !== "plain") return text;
  if (isNull(node)) return null;
  if (text === "true" || text === "false") return text === "true";
  if (/^(0|-?[1-9]\d{0,30})$/.test(text)) return BigInt(text);
  return /^-?\d+\.\d+$/.test(text) && `${Number(text)}` === text ? Number(text) : text;
}

const without = (entry: DataMap | undefined, ...keys: string[]): DataMap =>
  new Map([...(entry ?? [])].filter(([key, value]) => !keys.includes(key) && value !== null));

/** Leaves out the entries that have nothing to say. */
const section = (entries: [string, DataMap][]): DataMap =>
  new Map(entries.filter(([, entry]) => entry.size > 0));

const joined = (...parts: DataMap[]): DataMap => new Map(parts.flatMap((part) => [...part]));

export function leftovers(manifest: DataMap, plan: Plan, groups: ExportedGroup[]): DataMap {
  const entryOf = (part: string, name: string) => mapIn(mapIn(manifest, part), name);
  const kinds = new Map(plan.networks.map(({ name, kind }) => [name, kind]));
  const folders = new Map(plan.services.map(({ name, folder }) => [name, folder]));

  const networks = plan.networks.map(({ name, kind }): [string, DataMap] => {
    const said = kind === "udp" || kind === "xbee" ? ["cost", "kind"] : ["cost"];
    return [name, without(entryOf("networks", name), ...said)];
  });
  const nodes = plan.nodes.map(({ name, links }): [string, DataMap] => {
    const node = entryOf("nodes", name);
    const own = links.map(({ network, role, address }): [string, DataMap] => {
      const isSaid =
        role !== "calls" && isUsableAddress(kinds.get(network) ?? "udp", address ?? "");
      const said = isSaid && address ? ["role", "address"] : ["role"];
      return [network, without(mapIn(mapIn(node, "networks"), network), ...said)];
    });
    return [
      name,
      joined(dataMap({ networks: section(own) }), without(node, "platform", "networks")),
    ];
  });
  const ownGroups = groups.map(({ group, name, isFirst }): [string, DataMap] => {
    const unsaid = dataMap({
      name: name === group.name ? undefined : group.name,
      kernel: (group.kernel && !isFirst) || undefined,
    });
    return [name, joined(unsaid, without(entryOf("groups", group.name), "node", "kernel"))];
  });
  const instances = plan.instances.map(({ name, service }): [string, DataMap] => {
    const instance = entryOf("instances", name);
    const deps = mapIn(instance, "deps");
    const limits = [...(deps?.keys() ?? [])].map((slot): [string, DataMap] => [
      slot,
      without(mapIn(deps, slot), "to"),
    ]);
    const isLibrarys = folders.get(service)?.startsWith("library/");
    const config = mapIn(instance, "config");
    const named = isLibrarys ? instance?.get("service") : undefined;
    return [name, dataMap({ service: named, deps: section(limits), config })];
  });
  return dataMap({
    security: mapIn(manifest, "security"),
    networks: section(networks),
    nodes: section(nodes),
    groups: section(ownGroups),
    instances: section(instances),
    imports: mapIn(manifest, "imports"),
    exports: mapIn(manifest, "exports"),
  });
}
