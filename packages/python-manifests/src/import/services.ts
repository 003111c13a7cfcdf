// A folder under services/ for each implementation that has none.

import type { Location } from "@ambience/lidl-lang";
import { loadProject } from "@ambience/manifest-model";
import { quote } from "@ambience/manifest-model/yaml";
import { fileNames, validName } from "../names.ts";
import type { Implementation, InterfaceName } from "../original/model.ts";
import { dataMap } from "../settings.ts";
import type { Draft } from "./draft.ts";
import { entryLines } from "./manifest-draft.ts";
import { skeleton } from "./skeleton.ts";

const folderOf = (path: string) => /^services\/([^/]+)\/service\.yaml$/.exec(path)?.[1] ?? [];

export class Services {
  readonly #draft: Draft;
  /** Of those that are new. */
  readonly #names = new Map<Implementation, string>();

  /** The draft already has the services that came along with an export. */
  constructor(draft: Draft, implementations: Implementation[]) {
    this.#draft = draft;
    const carried = new Set([...draft.files.keys()].flatMap(folderOf));
    const names = fileNames(carried);
    for (const each of new Set(implementations)) {
      if (!carried.has(each.name)) this.#names.set(each, names.take(validName(each.name)));
    }
  }

  nameOf(implementation: Implementation): string {
    return this.#names.get(implementation) ?? validName(implementation.name);
  }

  /** With where each is first needed. */
  interfaces(): [InterfaceName, Location][] {
    return [...this.#names.keys()].flatMap(({ serves, slots, at }) =>
      [serves, ...slots.values()].map((each): [InterfaceName, Location] => [each, at]),
    );
  }

  write(): void {
    const draft = this.#draft;
    for (const [{ serves, slots, at }, name] of this.#names) {
      const needs = new Map([...slots].map(([slot, { name }]) => [validName(slot), name.value]));
      if (needs.size < slots.size) {
        const message = `two slots of ${quote(name)} differ only in characters that a name cannot have`;
        draft.problems.error(at, "name-clash", message, "rename one of them");
      }
      const fields = [...dataMap({ implements: serves.name.value, needs })];
      const lines = fields.flatMap(([key, value]) => entryLines(key, value, 2));
      draft.add(`services/${name}/service.yaml`, `${lines.join("\n")}\n`, at);
    }
    const sources = [...draft.files.keys()].filter((path) => path.endsWith(".cpp"));
    const written = new Set(sources.map((path) => path.split("/")[1]));
    for (const { name, folder, implements: served } of loadProject(draft.files).services) {
      if (!written.has(name)) draft.add(`${folder}/${name}.cpp`, skeleton(name, served));
    }
  }
}
