// A deployment as it would be after some changes, none of which is saved.

import { applyEdits } from "../edits/apply-edit.ts";
import type { ManifestEdit } from "../edits/types.ts";
import { loadProject } from "./project.ts";
import type { Manifest, Project, ProjectFiles } from "./types.ts";

/** Where an instance is: `in` names a group, or a node for a group of its own. */
export interface Seat {
  instance: string;
  in: string;
}

export interface Variant {
  moves: Seat[];
  /** As for `loadProject`. */
  devices: string[];
}

/** The seats that the manifest does not give already. */
export function movesTo(seats: Seat[], { instances }: Manifest): Seat[] {
  return seats.filter(
    (seat) => instances.find(({ name }) => name === seat.instance)?.in !== seat.in,
  );
}

export function moveEdits(moves: Seat[]): ManifestEdit[] {
  return moves.map((move) => ({ type: "move-instance", ...move }));
}

/** Throws `EditError` if a move names what the manifest lacks. */
export function loadVariant(
  files: ProjectFiles,
  deployment: string,
  { moves, devices }: Variant,
): Project {
  if (moves.length === 0) return loadProject(files, { deployment, devices });
  const text = applyEdits(files.get(deployment) ?? "", moveEdits(moves));
  return loadProject(new Map(files).set(deployment, text), { deployment, devices });
}
