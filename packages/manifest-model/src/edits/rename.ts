// Renaming through a whole project. Deployments share their scenarios, so a name means one thing in
// all of them.

import { splitDevice } from "../devices/catalogue.ts";
import { manifestFiles, scenarioFiles } from "../project/files.ts";
import type { EntityKind, ProjectFiles } from "../project/types.ts";
import { spell } from "../yaml/draft.ts";
import { Reader } from "../yaml/reader.ts";
import { quote } from "../yaml/report.ts";
import { findEntry } from "../yaml/tree.ts";
import { editDraft } from "./apply-edit.ts";
import { renameDevice } from "./device-edits.ts";
import { EditError, requireValidName } from "./edit-error.ts";
import { includesAfter } from "./includes.ts";
import type { ManifestDraft } from "./manifest-draft.ts";
import { mentionsIn } from "./mentions.ts";
import { requireNoService } from "./new-service.ts";
import { Source } from "./rewriting/source.ts";

export interface Renamable {
  kind: EntityKind | "device" | "service";
  /** A device's has its node in front, as in `shed.lamp`, and its new name has not. */
  name: string;
}

/** A null text deletes the file. */
type Change = [path: string, text: string | null];

/**
 * Every file that changes; one that moves is listed at its new path, and next at its old one. If one
 * of them cannot follow, it throws `EditError`.
 */
export function renameEverywhere(files: ProjectFiles, what: Renamable, to: string): Change[] {
  const oldName = splitDevice(what.name)?.device ?? what.name;
  if (to === oldName) return [];
  requireValidName(to);
  const isService = what.kind === "service";
  const moves = isService ? moveFolder(files, oldName, to) : [];
  const edit = (paths: string[], names: string[], change: (text: string) => string) =>
    paths.flatMap((path): Change[] => {
      const text = files.get(path) ?? "";
      const isConcerned = names.some((name) => text.includes(name));
      const changed = isConcerned ? within(path, () => change(text)) : text;
      return changed === text ? [] : [[path, changed]];
    });
  // An instance that is placed on a node gives its name to its group.
  const namesGroup = what.kind === "instance" && !declaresGroup(files, what.name);
  const kinds = namesGroup ? ["instance", "group"] : [what.kind];
  return [
    ...moves,
    ...edit(manifestFiles(files), isService ? [oldName, to] : [oldName], (text) =>
      editDraft(text, (it) => renameIn(it, what, to)),
    ),
    ...edit(scenarioFiles(files), [oldName], (text) =>
      renameInScenario(text, kinds, what.name, to),
    ),
  ];
}

/** Says in which file a refusal arose. */
function within(path: string, change: () => string): string {
  try {
    return change();
  } catch (error) {
    if (error instanceof EditError) throw new EditError(`${path}: ${error.message}`);
    throw error;
  }
}

function renameIn(manifest: ManifestDraft, { kind, name }: Renamable, to: string): void {
  if (kind === "service") {
    for (const path of manifest.paths("instances", "*", "service")) {
      const service = manifest.text(path);
      // A project's service hides the library's, which would change what this instance runs.
      if (service === to) throw new EditError(`An instance already runs a service ${quote(to)}.`);
      if (service === name) manifest.set(path, to);
    }
  } else if (kind === "device") {
    const { node = "", device = "" } = splitDevice(name) ?? {};
    if (!manifest.get(["nodes", node, "devices", device, "kind"])) return;
    renameDevice(manifest, { type: "rename-device", node, name: device, to });
  } else if (manifest.has(kind, name)) manifest.rename(kind, name, to);
}

function declaresGroup(files: ProjectFiles, name: string): boolean {
  return manifestFiles(files).some((path) => {
    const { root } = new Reader(path, files.get(path) ?? "");
    const groups = root && findEntry(root.value, "groups");
    return groups && findEntry(groups.value, name);
  });
}

function renameInScenario(text: string, kinds: string[], from: string, to: string): string {
  const newName = from.replace(/[^.]*$/, to);
  const mentions = mentionsIn(text);
  if (!mentions) throw new EditError("Mend it first: it is not YAML.");
  const splices = mentions
    .filter(({ kind, name }) => kinds.includes(kind) && name === from)
    .map(({ name, scalar: { start, end, style, text: written } }) => {
      // A block scalar's span takes in its last line break.
      const rest = /\s*$/.exec(text.slice(start, end))?.[0];
      return { start, end, text: spell(newName + written.slice(name.length), style) + rest };
    });
  return new Source(text).spliced(splices);
}

/** The source that is named after the service follows it. Headers keep their names. */
function moveFolder(files: ProjectFiles, name: string, to: string): Change[] {
  requireNoService(to, files);
  const folder = `services/${name}/`;
  const held = [...files.keys()].filter((path) => path.startsWith(folder));
  if (held.length === 0) throw new EditError(`The project has no service named ${quote(name)}.`);
  const canFollow = !held.some((path) => path.toLowerCase() === `${folder}${to}.cpp`.toLowerCase());
  const moves = new Map(
    held.map((path) => {
      const file = path.slice(folder.length);
      return [path, `services/${to}/${canFollow && file === `${name}.cpp` ? `${to}.cpp` : file}`];
    }),
  );
  const edited = includesAfter(files, moves);
  return [
    ...[...moves].flatMap(([path, target]): Change[] => [
      [target, edited.get(target) ?? files.get(path) ?? ""],
      [path, null],
    ]),
    ...[...edited].filter(([path]) => files.has(path)),
  ];
}
