// What each edit means, on the plain data that the `yaml` library reads from a manifest.

import * as yaml from "yaml";
import type { ManifestEdit } from "../../src/index.ts";

// biome-ignore lint/suspicious/noExplicitAny: plain YAML data, of which the tests know the shape
type Table = Record<string, any>;
export type Data = Record<"networks" | "nodes" | "groups" | "instances" | "exports", Table>;

/** With every section and optional map present, and each node's networks as a map. */
export function dataOf(text: string): Data {
  const read = yaml.parse(text.replace(/\r\n?/g, "\n"), { merge: true, maxAliasCount: -1 });
  // Through JSON, so that aliases become copies.
  const { networks, nodes, groups, instances, exports } = JSON.parse(JSON.stringify(read));
  const data: Data = {
    networks: networks ?? {},
    nodes: nodes ?? {},
    groups: groups ?? {},
    instances: instances ?? {},
    exports: exports ?? {},
  };
  for (const node of Object.values(data.nodes)) {
    const links = Array.isArray(node.networks)
      ? node.networks.map((name: string) => [name])
      : Object.entries(node.networks ?? {});
    node.networks = Object.fromEntries(links.map(([name, link]: unknown[]) => [name, link ?? {}]));
  }
  for (const instance of Object.values(data.instances)) {
    instance.deps ??= {};
    instance.config ??= {};
  }
  return data;
}

export function referenceEdit(data: Data, edit: ManifestEdit): void {
  const { networks, nodes, groups, instances } = data;
  if (edit.type === "add-network") networks[edit.name] = { kind: edit.kind };
  if (edit.type === "add-node") nodes[edit.name] = { platform: edit.platform, networks: {} };
  if (edit.type === "add-group") {
    groups[edit.name] = { node: edit.node, ...(edit.kernel && { kernel: true }) };
  }
  if (edit.type === "add-instance") {
    instances[edit.name] = { service: edit.service, in: edit.in, deps: {}, config: {} };
  }
  if (edit.type === "move-instance") instances[edit.instance].in = edit.in;
  if (edit.type === "move-group") groups[edit.group].node = edit.node;
  if (edit.type === "wire") instances[edit.client].deps[edit.slot] = edit.server;
  if (edit.type === "unwire") delete instances[edit.client].deps[edit.slot];
  if (edit.type === "join") nodes[edit.node].networks[edit.network] ??= {};
  if (edit.type === "leave") delete nodes[edit.node].networks[edit.network];
  if (edit.type === "rename") retarget(data, edit.name, edit.to);
  if (edit.type === "remove") retarget(data, edit.name);
  if (edit.type === "set") {
    const key = edit.field.at(-1) ?? "";
    const owner = edit.field
      .slice(0, -1)
      .reduce((table, part) => table[part], data[`${edit.kind}s`][edit.name]);
    if (edit.value === undefined) delete owner[key];
    else owner[key] = edit.value;
  }
}

/** Renames, or without `to` removes. No two entities in these tests share a name. */
function retarget(data: Data, name: string, to?: string): void {
  const links = Object.values(data.nodes).map((node) => node.networks);
  for (const table of [...Object.values(data), ...links].filter((each) => name in each)) {
    if (to) table[to] = table[name];
    delete table[name];
  }
  for (const { deps } of Object.values(data.instances)) {
    for (const slot of Object.keys(deps).filter((each) => deps[each] === name)) {
      if (to) deps[slot] = to;
      else delete deps[slot];
    }
  }
  for (const [table, field] of [
    [data.groups, "node"],
    [data.instances, "in"],
    [data.exports, "via"],
  ] as const) {
    for (const [key, entity] of Object.entries(table)) {
      if (entity[field] !== name) continue;
      if (to) entity[field] = to;
      else if (field === "via") delete table[key];
      else retarget(data, key);
    }
  }
}
