import type { Location } from "@ambience/lidl-lang";
import type { Manifest } from "@ambience/manifest-model";
import type { Entity, Selection } from "../shell/view.ts";

export type Entry = Entity & { location: Location; service?: string };

export function entriesOf(manifest: Manifest | undefined): Entry[] {
  if (!manifest) return [];
  const tagged = (kind: Entity["kind"], entries: Omit<Entry, "kind">[]) =>
    entries.map(({ name, location, service }) => ({ kind, name, location, service }));
  return [
    ...tagged("network", manifest.networks),
    ...tagged("node", manifest.nodes),
    ...tagged("group", manifest.groups),
    ...tagged("instance", manifest.instances),
  ];
}

/** The entry of the manifest in which something on the canvas is written. */
export function entryOf(manifest: Manifest | undefined, thing: Selection): Entry | undefined {
  const is = (entry: Entry, kind: Entity["kind"], name: string) =>
    entry.kind === kind && entry.name === name;
  return entriesOf(manifest).find((entry) => {
    if (thing.kind === "wire") return is(entry, "instance", thing.client);
    return thing.kind === "link"
      ? is(entry, "node", thing.node)
      : is(entry, thing.kind, thing.name);
  });
}
