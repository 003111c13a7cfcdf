// What some edits would do to a project, found by making them on a copy.

import {
  applyEdits,
  type Binding,
  EditError,
  loadProject,
  type ManifestEdit,
  networksOn,
  type Project,
  type ProjectFiles,
} from "@ambience/manifest-model";
import { bindingKinds } from "../wording.ts";
import { missingLinks } from "./missing-links.ts";
import { bindingOf } from "./wiring.ts";

export interface Sources {
  files: ProjectFiles;
  deployment: string;
}

/** A sentence each. */
export interface Forecast {
  /** Why the result would not work. */
  faults: string[];
  /** The links that would mend it. */
  cures: string[];
  /** The calls that would travel another way. */
  changes: string[];
}

/** Throws `EditError`. */
export function projectAfter({ files, deployment }: Sources, edits: ManifestEdit[]): Project {
  const text = applyEdits(files.get(deployment) ?? "", edits);
  return loadProject(new Map(files).set(deployment, text), { deployment });
}

export function forecast(sources: Sources, edits: ManifestEdit[]): Forecast {
  const before = loadProject(sources.files, { deployment: sources.deployment });
  let after: Project;
  try {
    after = projectAfter(sources, edits);
  } catch (error) {
    if (error instanceof EditError) return { faults: [error.message], cures: [], changes: [] };
    throw error;
  }

  // A new instance is yet to be wired and configured, which is no reason not to add it.
  const isAddition = edits.every(({ type }) => type.startsWith("add-"));
  const known = new Set(before.diagnostics.map(({ message }) => message));
  const faults = after.diagnostics
    .filter(({ severity, message }) => severity === "error" && !isAddition && !known.has(message))
    .map(({ message }) => message);
  const { manifest } = after;
  const missing = manifest && faults.length > 0 ? missingLinks({ ...after, manifest }) : [];
  const cures = [...new Set(missing.flatMap(({ cure }) => cure?.title ?? []))];
  return { faults, cures, changes: changedCalls(before, after) };
}

export function changedCalls(before: Pick<Project, "bindings">, after: Project): string[] {
  const over = (binding: Binding) =>
    binding.kind === "network" ? ` over ${networksOn(binding.path).join(", ")}` : "";
  return after.bindings.flatMap((now) => {
    const then = bindingOf(before, now.client, now.slot);
    const call = `${now.client} → ${now.server}`;
    if (then?.server !== now.server) return `${call}: ${bindingKinds[now.kind]}${over(now)}`;
    if (then.kind !== now.kind) {
      return `${call}: ${bindingKinds[then.kind]} becomes ${bindingKinds[now.kind]}${over(now)}`;
    }
    return over(then) === over(now) ? [] : `${call}: now${over(now)}`;
  });
}
