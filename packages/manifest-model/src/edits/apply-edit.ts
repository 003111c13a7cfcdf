import type { Value } from "@ambience/lidl-lang";
import { splitDevice } from "../devices/catalogue.ts";
import { defaultDeployment } from "../project/files.ts";
import { emptyManifest, readManifest } from "../project/manifest.ts";
import { type Draft, draftOf, draftOfPlain, draftOfValue } from "../yaml/draft.ts";
import { Reader } from "../yaml/reader.ts";
import { quote } from "../yaml/report.ts";
import { findEntry, isNull, type YamlNode } from "../yaml/tree.ts";
import { addDevice, removeDevice, renameDevice, requireDevice } from "./device-edits.ts";
import { EditError, requireValidName } from "./edit-error.ts";
import { ManifestDraft } from "./manifest-draft.ts";
import { rewrite } from "./rewriting/rewrite.ts";
import { lineBreakOf, Source } from "./rewriting/source.ts";
import type { ManifestEdit } from "./types.ts";

/**
 * The manifest with one action made, and all else as it was written. The result has the right
 * shape, but it may not plan: a drawing passes through unfinished states. Throws `EditError`.
 */
export function applyEdit(text: string, edit: ManifestEdit): string {
  return applyEdits(text, [edit]);
}

/** All of them or none, at the cost of one. */
export function applyEdits(text: string, edits: ManifestEdit[]): string {
  return editDraft(text, (manifest) => {
    for (const edit of edits) change(manifest, edit);
  });
}

/** The same for any change to the manifest's draft. */
export function editDraft(text: string, edit: (manifest: ManifestDraft) => void): string {
  const { source, manifest } = open(text);
  edit(manifest);
  const edited = rewrite(source, manifest.root, prefersBlock);
  const harm = inspect(edited).problem;
  if (harm) throw new EditError(`This change would break the manifest: ${harm.message}.`);
  return edited;
}

export const readDraft = (text: string): ManifestDraft => open(text).manifest;

/** A blank text is taken for an empty manifest. */
function open(text: string): { source: string; manifest: ManifestDraft } {
  const { root, problem } = inspect(text);
  if (root && isNull(root) && root.start === root.end && !/^(---|\.\.\.)/m.test(text)) {
    const lineBreak = lineBreakOf(text);
    const gap = /(^\uFEFF?|[\r\n])$/.test(text) ? "" : lineBreak;
    return open(text + gap + emptyManifest.replace("\n", lineBreak));
  }
  const draft = root && draftOf(root);
  if (problem || !root || !(draft instanceof Map)) {
    throw new EditError(`Mend line ${problem?.start.line} first: ${problem?.message}.`);
  }
  const source = new Source(text);
  const manifest = new ManifestDraft(draft, (path) => hasComment(source, root, path));
  return { source: text, manifest };
}

function inspect(text: string) {
  const reader = new Reader(defaultDeployment, text);
  readManifest(reader);
  return { root: reader.root?.value, problem: reader.diagnostics[0] };
}

/** Sections, instances and imports grow, so they get a line for each key. */
function prefersBlock(path: readonly string[]): boolean {
  return (
    path.length === 1 || (path.length === 2 && (path[0] === "instances" || path[0] === "imports"))
  );
}

/** On the line of a block's key, or between the key and its first member. */
function hasComment(source: Source, root: YamlNode, path: readonly string[]): boolean {
  const parent = path
    .slice(0, -1)
    .reduce<YamlNode | undefined>((node, key) => findEntry(node, key)?.value, root);
  const entry = findEntry(parent, path.at(-1) ?? "");
  if (!entry || parent?.kind !== "map" || parent.flow) return false;
  const end = Math.max(source.nextLine(entry.key.end), entry.value.start);
  return /\s#/.test(source.text.slice(entry.key.end, end));
}

function change(manifest: ManifestDraft, edit: ManifestEdit): void {
  const requirePlace = (name: string) => {
    if (manifest.has("group", name) || manifest.has("node", name)) return;
    throw new EditError(`There is no group or node named ${quote(name)}.`);
  };
  const requireServer = (name: string) =>
    splitDevice(name) ? requireDevice(manifest, name) : manifest.find("instance", name);
  switch (edit.type) {
    case "add-network":
      manifest.add("network", edit.name, { kind: edit.kind });
      break;
    case "add-node":
      manifest.add("node", edit.name, { platform: edit.platform });
      break;
    case "add-group":
      manifest.find("node", edit.node);
      manifest.add("group", edit.name, { node: edit.node, ...(edit.kernel && { kernel: true }) });
      break;
    case "add-instance":
      requirePlace(edit.in);
      manifest.add("instance", edit.name, { service: edit.service, in: edit.in });
      break;
    case "add-import": {
      const { name, implements: provided, via, url } = edit;
      manifest.find("node", via);
      manifest.add("instance", name, { implements: provided, via, url }, "imports");
      break;
    }
    case "move-instance": {
      requirePlace(edit.in);
      const path = manifest.find("instance", edit.instance);
      if (path[0] === "imports") manifest.find("node", edit.in);
      manifest.set([...path, path[0] === "imports" ? "via" : "in"], edit.in);
      break;
    }
    case "move-group":
      manifest.find("node", edit.node);
      manifest.set([...manifest.find("group", edit.group), "node"], edit.node);
      break;
    case "wire": {
      requireValidName(edit.slot);
      requireServer(edit.server);
      const path = [...manifest.find("instance", edit.client), "deps", edit.slot];
      manifest.set(manifest.serverPath(path), edit.server);
      break;
    }
    case "narrow":
      narrow(manifest, edit);
      break;
    case "unwire":
      manifest.delete([...manifest.find("instance", edit.client), "deps", edit.slot]);
      break;
    case "join":
      manifest.find("network", edit.network);
      manifest.list([...manifest.find("node", edit.node), "networks"], edit.network);
      break;
    case "leave":
      manifest.delete([...manifest.find("node", edit.node), "networks", edit.network]);
      break;
    case "add-device":
      addDevice(manifest, edit);
      break;
    case "remove-device":
      removeDevice(manifest, edit);
      break;
    case "rename-device":
      renameDevice(manifest, edit);
      break;
    case "set":
      setField(manifest, manifest.find(edit.kind, edit.name), edit.field, edit.value);
      break;
    case "set-export":
      if (!manifest.get(["exports", edit.instance])) {
        throw new EditError(`Export ${quote(edit.instance)} first.`);
      }
      setField(manifest, ["exports", edit.instance], edit.field, edit.value);
      break;
    case "set-security":
      setField(manifest, ["security"], [edit.setting], edit.value);
      break;
    case "export": {
      const { instance, via, port } = edit;
      requireServer(instance);
      const path = ["exports", instance];
      if (via === undefined) manifest.delete(path);
      else {
        manifest.set([...path, "via"], via);
        if (port === undefined) manifest.delete([...path, "port"]);
        else manifest.set([...path, "port"], draftOfPlain(port));
      }
      break;
    }
    case "rename":
      manifest.rename(edit.kind, edit.name, edit.to);
      break;
    case "remove":
      manifest.find(edit.kind, edit.name);
      manifest.remove(edit.kind, [edit.name]);
      break;
  }
}

function setField(
  manifest: ManifestDraft,
  entry: readonly string[],
  field: string[],
  value: Value | undefined,
): void {
  if (field.length === 0) throw new EditError("Name the field to set.");
  if (value === undefined) manifest.delete([...entry, ...field]);
  else manifest.set([...entry, ...field], fieldDraft(field, draftOfValue(value)));
}

function narrow(
  manifest: ManifestDraft,
  { client, slot, allow, where }: Extract<ManifestEdit, { type: "narrow" }>,
): void {
  const path = [...manifest.find("instance", client), "deps", slot];
  const to = manifest.text(manifest.serverPath(path));
  if (!to) throw new EditError(`Wire slot ${quote(slot)} of ${quote(client)} first.`);
  const limits = { ...(allow && { allow }), ...(where && { where }) };
  manifest.set(path, allow || where ? draftOfValue({ to, ...limits }) : to);
}

/** Outside `config`, a form's "5" is the number, and needs no quotes. */
function fieldDraft([first]: string[], value: Draft): Draft {
  return first !== "config" && typeof value === "string" && value ? draftOfPlain(value) : value;
}
