// What making, renaming or deleting a file or a folder comes to. Nothing here does it.

import {
  defaultDeployment,
  EditError,
  includesAfter,
  isManifestFile,
  type ProjectFiles,
  scenarioFiles,
  withDeploymentRenamed,
} from "@ambience/manifest-model";
import { isAssetPath, isFilePath, projectFolders } from "@ambience/studio-api";
import type { Text } from "../documents/merge.ts";
import { layoutFileOf } from "../project/layout.ts";
import { foldersAbove, isWithin } from "./paths.ts";

export interface Holdings {
  files: ProjectFiles;
  assets: string[];
  unreadable: string[];
}

export interface Move {
  texts: Map<string, Text>;
  /** Null deletes. */
  assets: [from: string, to: string | null][];
}

export const textAdvice =
  "Use a path such as interfaces/NAME.lidl, services/NAME/FILE.hpp, tests/NAME.yaml or docs/NAME.md.";
export const folderAdvice = `A project's folders are ${projectFolders.join(", ")}, and any inside those.`;

export function pathsOf({ files, assets, unreadable }: Holdings): string[] {
  return [...new Set([...files.keys(), ...assets, ...unreadable])];
}

/** Some file systems ignore case, so names that differ only in it clash. */
export function isTaken(path: string, others: string[]): boolean {
  const wanted = path.toLowerCase();
  const above = foldersAbove(wanted);
  return others.some(
    (other) => isWithin(other.toLowerCase(), wanted) || above.includes(other.toLowerCase()),
  );
}

/** A manifest takes its positions along, and its place in the scenarios that name it. */
function companionsOf(files: ProjectFiles, from: string, to: string | null): [string, Text][] {
  const layout = files.get(layoutFileOf(from));
  const changes: [string, Text][] = [[layoutFileOf(from), null]];
  if (to === null) return changes;
  if (layout !== undefined) changes.push([layoutFileOf(to), layout]);
  for (const path of scenarioFiles(files)) {
    changes.push([path, withDeploymentRenamed(files.get(path) ?? "", from, to)]);
  }
  return changes;
}

/** Moves a file or a folder, or deletes it if `to` is null. Throws `EditError`. */
export function planMove(holdings: Holdings, from: string, to: string | null): Move {
  const { files, unreadable } = holdings;
  if (from === defaultDeployment) {
    throw new EditError(`Every project has a ${from}, so it cannot be renamed or deleted.`);
  }
  const stuck = unreadable.find((path) => isWithin(path, from));
  if (stuck) throw new EditError(`${stuck} cannot be read, so the studio leaves it alone.`);
  if (to !== null && isManifestFile(from) && !isManifestFile(to)) {
    throw new EditError("A deployment's file is named deployment-NAME.yaml.");
  }

  const all = pathsOf(holdings);
  const staying = all.filter((path) => !isWithin(path, from));
  const move: Move = { texts: new Map(), assets: [] };
  const targets = new Map<string, string>();
  for (const path of all.filter((each) => isWithin(each, from))) {
    const target = to === null ? null : to + path.slice(from.length);
    const text = files.get(path);
    if (target !== null) {
      if (!(text === undefined ? isAssetPath : isFilePath)(target)) {
        const advice = text === undefined ? `Keep its extension. ${folderAdvice}` : textAdvice;
        throw new EditError(`${target} would be no part of the project. ${advice}`);
      }
      if (isTaken(target, staying)) throw new EditError(`There is already a ${target}.`);
    }
    if (text === undefined) {
      move.assets.push([path, target]);
    } else {
      move.texts.set(path, null);
      if (target !== null) targets.set(path, target);
    }
  }
  const companions = isManifestFile(from) ? companionsOf(files, from, to) : [];
  for (const [path, target] of targets) move.texts.set(target, files.get(path) ?? "");
  for (const [path, text] of [...includesAfter(files, targets), ...companions])
    move.texts.set(path, text);
  return move;
}
