// What the canvas and the inspector do. Each action is one step of the history.

import {
  applyEdits,
  EditError,
  type ManifestEdit,
  newServiceFiles,
  type Renamable,
} from "@ambience/manifest-model";
import type { Text } from "../documents/merge.ts";
import { notify, openFile, select, useView } from "../shell/view.ts";
import { atMost } from "../wording.ts";
import { formatLayout, type Layout } from "./layout.ts";
import { documents, isUnreadable, useProject } from "./project.ts";
import { renamingOf } from "./renaming.ts";

function describe(edit: ManifestEdit): string {
  switch (edit.type) {
    case "move-instance":
      return `move ${edit.instance}`;
    case "move-group":
      return `move ${edit.group}`;
    case "wire":
    case "narrow":
    case "unwire":
      return `${edit.type} ${edit.client}.${edit.slot}`;
    case "join":
    case "leave":
      return `${edit.type} ${edit.network}`;
    case "add-device":
    case "remove-device":
    case "rename-device":
      return `${edit.type.replace(/-.*/, "")} ${edit.node}.${edit.name}`;
    case "export":
    case "set-export":
      return `export ${edit.instance}`;
    case "set-security":
      return `set ${edit.setting}`;
    case "set":
      return `set ${edit.field.at(-1)} of ${edit.name}`;
    default:
      return `${edit.type.replace(/-.*/, "")} ${edit.name}`;
  }
}

/** The new text of layout.json, or nothing if the file holds what this studio must not destroy. */
function layoutChange(layout: Layout | undefined): [string, Text][] {
  if (!layout) return [];
  const { layoutFile, layoutProblem } = useProject.getState();
  if (!layoutProblem && !isUnreadable(layoutFile)) {
    return [[layoutFile, formatLayout(layout)]];
  }
  notify(`Positions are not saved until ${layoutFile} is mended or deleted.`);
  return [];
}

/** Answers the message of an `EditError`, and nothing if all went well. */
function refusalOf(action: () => void): string | undefined {
  try {
    action();
    return undefined;
  } catch (error) {
    if (error instanceof EditError) return error.message;
    throw error;
  }
}

/** Says why, and gives nothing, if the action throws an `EditError`. */
export function attempt<Result>(action: () => Result): Result | undefined {
  let result: Result | undefined;
  const refusal = refusalOf(() => {
    result = action();
  });
  if (refusal) notify(refusal);
  return result;
}

/** Throws `EditError` unless the canvas shows what the text says. */
export function manifestText(): string {
  const { deployment, files, project } = useProject.getState();
  const text = files.get(deployment) ?? "";
  if (isUnreadable(deployment) || (text.trim() && !project.manifest)) {
    throw new EditError(`Mend ${deployment} first: the canvas cannot edit it while it is broken.`);
  }
  return text;
}

interface Step {
  /** Reads well after "Undo". */
  label: string;
  /** New positions, to be saved in the same step. */
  layout?: Layout;
}

export function saveManifest(text: string, { label, layout }: Step): void {
  documents.edit(label, [[useProject.getState().deployment, text], ...layoutChange(layout)]);
}

/** Answers why, if the edits cannot be made. The first of them names the step, by default. */
export function tryEdit(
  edits: ManifestEdit | ManifestEdit[],
  step?: Partial<Step>,
): string | undefined {
  const all = [edits].flat();
  const [first] = all;
  if (!first) return undefined;
  return refusalOf(() =>
    saveManifest(applyEdits(manifestText(), all), { label: describe(first), ...step }),
  );
}

/** Says why if the edits cannot be made, and answers whether they were. */
export function editManifest(edits: ManifestEdit | ManifestEdit[], step?: Partial<Step>): boolean {
  const refusal = tryEdit(edits, step);
  if (refusal) notify(refusal);
  return !refusal;
}

/** With `typedAt`, it joins a step of a moment ago. */
export function saveLayout(label: string, layout: Layout, typedAt?: number): void {
  documents.edit(label, layoutChange(layout), typedAt);
}

/** This and `createService` answer why, if they refuse. */
export function rename(what: Renamable, to: string): string | undefined {
  return refusalOf(() => {
    const { files, deployment } = useProject.getState();
    const { openFiles, activeFile } = useView.getState();
    const { kind, name } = what;
    const changes = renamingOf(files, what, to);
    documents.edit(`rename ${name}`, changes);

    if (kind === "service") {
      // Each file that moves is listed at its new path, and next at its old one.
      const moved = (path: string) =>
        changes[changes.findIndex(([old, text]) => old === path && text === null) - 1]?.[0] ?? path;
      useView.setState({
        openFiles: openFiles.map(moved),
        activeFile: activeFile && moved(activeFile),
      });
    } else if (kind !== "device") select({ kind, name: to });
    const unseen = changes
      .flatMap(([path, text]) => (text !== null && files.has(path) ? path : []))
      .filter((path) => path !== deployment && !path.startsWith("layout"));
    if (unseen.length > 0) notify(`Also renamed in ${atMost(3, unseen).join(", ")}.`);
  });
}

export function createService(name: string): string | undefined {
  return refusalOf(() => {
    const files = newServiceFiles(name, useProject.getState().files);
    documents.edit(`new service ${name}`, files);
    for (const [path] of files) openFile(path);
  });
}

export function typeInto(path: string, text: string): void {
  documents.edit(`typing in ${path}`, [[path, text]], performance.now());
}

/** Shows the first C++ file of a service. */
export function openSource(service: string): void {
  const own = [...useProject.getState().files.keys()].filter((path) =>
    path.startsWith(`services/${service}/`),
  );
  const source = own.find((path) => path.endsWith(".cpp")) ?? own[0];
  if (source) openFile(source);
  else notify(`The code of ${service} is not in this project.`);
}

export function travel(direction: "undo" | "redo"): void {
  const { step, blockedBy } = documents.travel(direction) ?? {};
  if (!step) return;
  if (blockedBy) {
    notify(
      `Cannot ${direction} “${step.label}”: those lines of ${blockedBy} were changed elsewhere.`,
    );
    return;
  }
  // The canvas shows a change to its own two files. Any other would go unseen.
  const { deployment, layoutFile } = useProject.getState();
  const unseen = step.changes.find(
    ({ path, after }) => after !== null && path !== deployment && path !== layoutFile,
  );
  if (unseen) openFile(unseen.path);
}
