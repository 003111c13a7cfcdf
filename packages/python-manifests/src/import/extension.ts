// Reads the variable in which an export keeps what the DSL cannot say.

import type { Location } from "@ambience/lidl-lang";
import { isManifestFile, isProjectFile } from "@ambience/manifest-model";
import { quote, suggest } from "@ambience/manifest-model/yaml";
import type { ArgumentReader, Needed } from "../original/reader.ts";
import { Fault, limitNesting } from "../problems.ts";
import { thing, type Value } from "../python/values.ts";
import { type Data, type DataMap, settingsFormat, settingsName } from "../settings.ts";
import { join, type Sources } from "../sources.ts";
import { sections } from "./manifest-draft.ts";

const keys = ["format", ...sections, "files"];

export class Extension {
  /** Shaped like a manifest. */
  readonly settings: DataMap = new Map();
  /** Project files that come along as they are. */
  readonly files = new Map<string, string>();
  /** Where each of those is from. */
  readonly fileOrigins = new Map<string, string | Location>();
  /** Where each key of each map in `settings` is written. */
  readonly places = new Map<DataMap, Map<string, Location>>();
  readonly #read: ArgumentReader;

  /** `value` is the variable's, if the manifests have it. */
  constructor(value: Value | undefined, read: ArgumentReader, sources: Sources, folder: string) {
    this.#read = read;
    if (!value) return;
    const owner = thing("settings", [], value.at);
    const entries = read.entries({ value, name: settingsName, owner });
    const format = entries.find(([key]) => key.value === "format")?.[1];
    if (!format || read.scalar(format) !== `${settingsFormat}`) {
      const message = `this version reads only "format": ${settingsFormat} of ${settingsName}`;
      throw new Fault(format?.value.at ?? value.at, "unknown-format", message);
    }
    for (const [{ value: key, at }, given] of entries) {
      if (key === "files") this.#readFiles(given, sources, folder);
      else if (sections.includes(key)) this.settings.set(key, this.#map(given, 0));
      else if (key !== "format") {
        throw new Fault(at, "unknown-key", `unknown key ${quote(key)}`, suggest(key, keys));
      }
    }
  }

  #readFiles(listed: Needed, sources: Sources, folder: string): void {
    for (const [{ value: path, at }, given] of this.#read.entries(listed)) {
      if (!isProjectFile(path) || isManifestFile(path)) {
        throw new Fault(at, "bad-path", `a project cannot take the file ${quote(path)}`);
      }
      const source = join(folder, path);
      const isBeside = given.value.kind === "none";
      if (isBeside && !sources.has(source)) {
        throw new Fault(
          at,
          "missing-file",
          `there is no ${quote(path)} in the deployment's folder`,
        );
      }
      this.files.set(path, isBeside ? sources.text(source) : this.#read.text(given).value);
      this.fileOrigins.set(path, isBeside ? sources.tree.show(source) : at);
    }
  }

  #map(needed: Needed, depth: number): DataMap {
    const entries = this.#read.entries(needed);
    const map = new Map(entries.map(([key, given]) => [key.value, this.#data(given, depth + 1)]));
    this.places.set(map, new Map(entries.map(([key]) => [key.value, key.at])));
    return map;
  }

  #data(needed: Needed, depth: number): Data {
    const value = this.#read.known(needed);
    limitNesting(depth, value.at);
    if (value.kind === "none") return null;
    if (value.kind === "dict") return this.#map(needed, depth);
    if ("value" in value) return value.value;
    if (!("items" in value)) throw this.#read.mismatch(needed, "plain data");
    return this.#read.items(needed).map((item) => this.#data(item, depth + 1));
  }
}
