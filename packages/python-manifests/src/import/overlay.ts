// Lays the extension's settings over the manifest, and settles what its groups are called.

import type { Location } from "@ambience/lidl-lang";
import { quote } from "@ambience/manifest-model/yaml";
import { Names } from "../names.ts";
import type { Problems } from "../problems.ts";
import { type Data, type DataMap, mapIn } from "../settings.ts";
import type { Extension } from "./extension.ts";
import type { ManifestDraft } from "./manifest-draft.ts";

/** The sections whose entries only add to what the DSL declares. */
const declaredSections = ["networks", "nodes", "groups", "instances"];

export function applySettings(manifest: ManifestDraft, extension: Extension, problems: Problems) {
  const merge = (base: DataMap, added: DataMap, path: string[]) => {
    for (const [key, value] of added) {
      const at = extension.places.get(added)?.get(key);
      const below = longForm(base.get(key), path);
      if (below instanceof Map && value instanceof Map) {
        base.set(key, below);
        merge(below, value, [...path, key]);
      } else if (at && path.length === 1 && declaredSections.includes(path[0] ?? "")) {
        const message = `${quote(key)} is not among the deployed ${path[0]}, or its settings are no dict, so they are left out`;
        problems.warning(at, "unused-settings", message);
      } else {
        base.set(key, value);
        if (at) manifest.locate([...path, key], at);
      }
    }
  };
  for (const section of extension.settings.keys()) {
    merge(manifest.section(section), mapIn(extension.settings, section) ?? new Map(), [section]);
  }
}

/** A list of networks or a wire, as the map that can take more settings. */
function longForm(short: Data | undefined, path: string[]): Data | undefined {
  if (Array.isArray(short)) return new Map(short.map((name) => [`${name}`, new Map()]));
  const isWire = path.length === 3 && path[2] === "deps" && typeof short === "string";
  return isWire ? new Map([["to", short]]) : short;
}

/**
 * Gives groups the `name` in their settings. One that is then no more than its instance's own is
 * left to `in: NODE`, and any other makes way for a node of its name.
 */
export function settleGroups(manifest: ManifestDraft, problems: Problems, otherwise: Location) {
  const [nodes, groups] = [manifest.section("nodes"), manifest.section("groups")];
  const instances = manifest.section("instances");
  const members = new Map<Data | undefined, string[]>();
  for (const name of instances.keys()) {
    const place = mapIn(instances, name)?.get("in");
    const known = members.get(place) ?? [];
    known.push(name);
    members.set(place, known);
  }
  const entries = [...groups.keys()].map((key) => {
    const group = mapIn(groups, key) ?? new Map<string, Data>();
    const name = `${group.get("name") ?? key}`;
    group.delete("name");
    return { key, name, group, at: manifest.placeOf(["groups", key]) ?? otherwise };
  });
  const taken = new Names([...nodes.keys(), ...entries.map(({ name }) => name)]);
  // One of these may keep a node's name, which `in` then cannot use.
  const emptyGroups = new Set(entries.flatMap(({ key, name }) => (members.has(key) ? [] : name)));
  groups.clear();
  for (const { key, name, group, at } of entries) {
    const inside = members.get(key) ?? [];
    const isPlain = group.size === 1 && !emptyGroups.has(`${group.get("node")}`);
    const isOwn = inside.length === 1 && inside[0] === name && isPlain;
    const isAmbiguous = !isOwn && inside.length > 0 && nodes.has(name);
    const settled = isAmbiguous ? taken.take(`${name}_group`) : name;
    if (isAmbiguous) {
      const message = `group ${quote(name)} becomes ${quote(settled)}, as a node has its name`;
      problems.warning(at, "renamed", message);
    }
    if (groups.has(settled)) {
      problems.error(at, "name-clash", `two groups are named ${quote(name)}`);
    }
    if (!isOwn) manifest.set("groups", settled, group, at);
    const place = (isOwn && group.get("node")) || settled;
    for (const member of inside) mapIn(instances, member)?.set("in", place);
  }
}
