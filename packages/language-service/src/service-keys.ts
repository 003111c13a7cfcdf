// From an instance's slot or config field, in a manifest, to where its service.yaml declares it.

import type { Location, Position } from "@ambience/lidl-lang";
import { touches } from "@ambience/lidl-lang/editor";
import { findEntry } from "@ambience/manifest-model/yaml";
import type { Analysis } from "./analysis.ts";
import { child, entriesOf, textOf } from "./yaml-names/finder.ts";

const declaredUnder = { deps: "needs", config: "config" };

export function serviceKeyAt(analysis: Analysis, path: string, at: Position): Location | undefined {
  const finderOf = (file: string) => analysis.finders().find(({ reader }) => reader.file === file);
  const manifest = finderOf(path);
  if (!manifest) return undefined;
  for (const { value: instance } of entriesOf(child(manifest.root, "instances"))) {
    for (const [given, declared] of Object.entries(declaredUnder)) {
      const keys = entriesOf(child(instance, given)).map(({ key }) => key);
      const key = keys.find((each) => touches(manifest.reader.locate(each), at));
      if (!key) continue;
      const service = finderOf(`services/${textOf(child(instance, "service"))}/service.yaml`);
      const entry = findEntry(child(service?.root, declared), key.text);
      return entry && service?.reader.locate(entry.key);
    }
  }
  return undefined;
}
