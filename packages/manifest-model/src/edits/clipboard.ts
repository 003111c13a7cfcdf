// Copy and paste. What is copied is a small manifest, so it can also be pasted into an editor.

import { ownNode, splitDevice } from "../devices/catalogue.ts";
import { emptyManifest } from "../project/manifest.ts";
import type { Entity, EntityKind } from "../project/types.ts";
import { editDraft, readDraft } from "./apply-edit.ts";
import { namesIn } from "./draft-lists.ts";
import { EditError } from "./edit-error.ts";
import { nextFree } from "./free-name.ts";
import type { ManifestDraft } from "./manifest-draft.ts";

const kinds: EntityKind[] = ["network", "node", "group", "instance"];

/** The entries of these entities and of all that they contain, with their exports. */
export function copyEntities(text: string, entities: Entity[]): string {
  const source = readDraft(text);
  const chosen = new Set(entities.map(({ kind, name }) => `${kind} ${name}`));
  const isCopied = (kind: EntityKind, name: string): boolean => {
    if (chosen.has(`${kind} ${name}`)) return true;
    if (kind === "group") return isCopied("node", source.text(["groups", name, "node"]));
    if (kind !== "instance") return false;
    const place = source.text(["instances", name, "in"]) || source.text(["imports", name, "via"]);
    return isCopied(source.has("group", place) ? "group" : "node", place);
  };
  return editDraft(emptyManifest, (copy) => {
    for (const { kind, name } of entitiesIn(source)) {
      if (isCopied(kind, name)) copyEntry(source, copy, source.find(kind, name));
    }
    for (const name of namesIn(source.get(["exports"]))) {
      if (holdsServer(copy, name)) copyEntry(source, copy, ["exports", name]);
    }
  });
}

/** Where what was copied without its node or group goes. */
export interface PastePlace {
  node: string;
  group?: string;
}

export interface Pasted {
  text: string;
  /** `was` is its name in the copy. */
  added: (Entity & { was: string })[];
}

/**
 * Adds a copy's entries under free names. Wires and links among them follow the new names, and
 * those that lead out of the copy are kept where the manifest has their other end.
 */
export function pasteEntities(text: string, copied: string, place?: PastePlace): Pasted {
  const { text: pasted, copies } = pasteRepeatedly(text, copied, 1, place);
  return { text: pasted, added: copies.flat() };
}

/** The same many times over, at the cost of one edit. */
export function pasteRepeatedly(text: string, copied: string, times: number, place?: PastePlace) {
  const drafts = Array.from({ length: times }, () => readCopy(copied));
  let copies: Pasted["added"][] = [];
  const pasted = editDraft(text, (manifest) => {
    copies = drafts.map((copy) => paste(copy, manifest, place));
  });
  return { text: pasted, copies };
}

function paste(copy: ManifestDraft, manifest: ManifestDraft, place?: PastePlace): Pasted["added"] {
  const added = entitiesIn(copy).map(({ kind, name: was }) => {
    // An instance's own group takes its name, so no two kinds should share one.
    const isUsed = (name: string) =>
      kinds.some((each) => manifest.has(each, name) || copy.has(each, name));
    const clashes = manifest.holderOf(kind, was) !== undefined;
    const name = clashes ? nextFree(was, (each) => !isUsed(each)) : was;
    copy.rename(kind, was, name);
    if (kind === "node" && clashes) forgetAddresses(copy, name);
    return { kind, name, was };
  });
  rehouse(copy, manifest, place);
  dropLooseEnds(copy, manifest);
  for (const { kind, name } of added) copyEntry(copy, manifest, copy.find(kind, name));
  for (const path of copy.paths("exports", "*")) copyEntry(copy, manifest, path);
  return added;
}

function readCopy(copied: string): ManifestDraft {
  try {
    const copy = readDraft(/^format\s*:/m.test(copied) ? copied : `${copied}\n${emptyManifest}`);
    if (entitiesIn(copy).length > 0) return copy;
  } catch (error) {
    if (!(error instanceof EditError)) throw error;
  }
  throw new EditError("The clipboard holds no part of a manifest.");
}

function entitiesIn(manifest: ManifestDraft): Entity[] {
  const listed = (kind: EntityKind, section = `${kind}s`) =>
    namesIn(manifest.get([section])).map((name) => ({ kind, name }));
  return [...kinds.flatMap((kind) => listed(kind)), ...listed("instance", "imports")];
}

function holdsServer(manifest: ManifestDraft, server: string): boolean {
  const node = splitDevice(server)?.node;
  return node ? manifest.has("node", node) : manifest.has("instance", server);
}

function copyEntry(from: ManifestDraft, to: ManifestDraft, path: readonly string[]): void {
  to.set(path, from.get(path) ?? new Map());
}

/** Two nodes cannot listen at one address. */
function forgetAddresses(copy: ManifestDraft, node: string): void {
  for (const path of copy.paths("nodes", node, "networks", "*", "address")) copy.delete(path);
  for (const path of copy.paths("exports", "*")) {
    if (copy.text([...path, "via"]) === node) copy.delete([...path, "port"]);
  }
}

/** Each goes to `place`, or else to where it was, or else to the first node. */
function rehouse(copy: ManifestDraft, manifest: ManifestDraft, place?: PastePlace): void {
  const [firstNode] = [manifest, copy].flatMap((each) => namesIn(each.get(["nodes"])));
  for (const path of [
    ...copy.paths("groups", "*", "node"),
    ...copy.paths("instances", "*", "in"),
    ...copy.paths("imports", "*", "via"),
  ]) {
    const isInstance = path[0] === "instances";
    const home = copy.text(path);
    const isIn = (each: ManifestDraft) =>
      each.has("node", home) || (isInstance && each.has("group", home));
    if (isIn(copy) || (!place && isIn(manifest))) continue;
    const to = (isInstance ? place?.group : undefined) ?? place?.node ?? firstNode;
    if (to === undefined) throw new EditError("Add a node first: groups and services run on one.");
    copy.set(path, to);
  }
}

function dropLooseEnds(copy: ManifestDraft, manifest: ManifestDraft): void {
  const exists = (kind: EntityKind, name = "") => copy.has(kind, name) || manifest.has(kind, name);
  for (const path of copy.paths("nodes", "*", "networks", "*")) {
    if (!exists("network", path.at(-1))) copy.delete(path);
  }
  for (const path of copy.paths("nodes", "*", "updates", "via")) {
    if (!exists("node", copy.text(path))) copy.forgetGateway(path);
  }
  for (const { path, server } of copy.serverUses()) {
    const isNear = holdsServer(copy, server) || splitDevice(server)?.node === ownNode;
    // A fact comes from its own node, and what the manifest has already keeps its own export.
    const isKept = isNear || (path[0] === "instances" && holdsServer(manifest, server));
    if (!isKept) copy.delete(path);
  }
  for (const path of copy.paths("exports", "*")) {
    if (!exists("node", copy.text([...path, "via"]))) copy.delete(path);
  }
}
