// What can be done to all that is selected.

import { counted } from "@ambience/basics";
import {
  copyEntities,
  type Entity,
  nodeOf,
  type PastePlace,
  pasteEntities,
} from "@ambience/manifest-model";
import { attempt, editManifest, manifestText, saveManifest } from "../../project/actions.ts";
import { entriesOf, ownerOf } from "../../project/entries.ts";
import type { Layout } from "../../project/layout.ts";
import { useProject } from "../../project/project.ts";
import { dependentsOf, removalOf } from "../../project/removal.ts";
import { isEntity, keyOf, type Selection, select, useView } from "../../shell/view.ts";
import { boxesOf, type Drawing, pin } from "../layout/drawing.ts";
import { shifted } from "../layout/geometry.ts";
import { freeOffset } from "../layout/room.ts";
import { currentDrawing, scrollTo } from "../scene.ts";
import { useRemoval } from "./questions.ts";

/** Leaves out what has left the manifest since, as by an undo. */
export function selectedThings(
  selected = useView.getState().selected,
  manifest = useProject.getState().model.manifest,
): Selection[] {
  const entries = new Set(entriesOf(manifest).map(keyOf));
  return [...selected.values()].filter((thing) => entries.has(keyOf(ownerOf(thing))));
}

export const selectedEntities = (): Entity[] => selectedThings().filter(isEntity);

export function selectAll(): void {
  select(...boxesOf(currentDrawing()).map(({ entity }) => entity));
}

/** For the label of a step, or the title of a dialog. */
export function nameOfAll(things: Selection[]): string {
  const [only] = things;
  if (!only || things.length > 1) return counted(things.length, "thing");
  if (only.kind === "wire") return `the wire ${only.client}.${only.slot}`;
  return only.kind === "link" ? `the link from ${only.node} to ${only.network}` : only.name;
}

/** The node and the named group of what is selected, if that is one place. */
export function selectedPlace(): PastePlace | undefined {
  const { manifest } = useProject.getState().model;
  const [entity, second] = selectedEntities();
  if (!entity || second || entity.kind === "network") return undefined;
  const instance = manifest.instances.find(
    ({ name }) => entity.kind === "instance" && name === entity.name,
  );
  const imported = manifest.imports.find(({ name }) => name === entity.name);
  if (imported && entity.kind === "instance") return { node: imported.via };
  const group = manifest.groups.find(({ name }) => name === (instance?.in ?? entity.name));
  const node = instance ? nodeOf(manifest, instance) : (group?.node ?? entity.name);
  return manifest.nodes.some(({ name }) => name === node)
    ? { node, group: group?.name }
    : undefined;
}

/** Asks first, if anything else depends on it. */
export function removeSelection(): void {
  const things = selectedThings();
  if (things.length === 0) return;
  const { files, deployment, model } = useProject.getState();
  attempt(() => {
    const dependents = dependentsOf({ files, deployment }, model, things);
    if (Object.values(dependents).flat().length === 0) remove(things);
    else useRemoval.setState({ pending: { things, dependents } });
  });
}

export function remove(things: Selection[]): void {
  const { layout } = useProject.getState();
  const gone = new Set(things.map(keyOf));
  const without = (kind: keyof Layout) =>
    new Map([...layout[kind]].filter(([name]) => !gone.has(keyOf({ kind, name }))));
  const rest = { node: without("node"), network: without("network") };
  const hasShrunk = rest.node.size + rest.network.size < layout.node.size + layout.network.size;
  const label = `delete ${nameOfAll(things)}`;
  if (editManifest(removalOf(things), { label, layout: hasShrunk ? rest : undefined })) select();
}

/** The clipboard takes only YAML. How the boxes lay is remembered here. */
export interface Copy {
  text: string;
  drawing?: Drawing;
}

export function copyOfSelection(): Copy | undefined {
  const entities = selectedEntities();
  if (entities.length === 0) return undefined;
  return attempt(() => ({
    text: copyEntities(manifestText(), entities),
    drawing: currentDrawing(),
  }));
}

export function paste(copy: Copy, place?: PastePlace): void {
  attempt(() => {
    const { text, added } = pasteEntities(manifestText(), copy.text, place);
    const entities = added.map(({ kind, name }) => ({ kind, name }));
    const names = new Map(added.map(({ kind, name, was }) => [keyOf({ kind, name: was }), name]));
    saveManifest(text, { label: `paste ${nameOfAll(entities)}`, layout: layoutWith(copy, names) });
    select(...outermost(entities));
    scrollTo(entities);
  });
}

export function duplicateSelection(): void {
  const copy = copyOfSelection();
  if (copy) paste(copy);
}

/** The copies lie as their originals did, in the nearest room. `names` are by an original's key. */
function layoutWith({ drawing: origin }: Copy, names: Map<string, string>): Layout | undefined {
  const copied = (origin ? boxesOf(origin) : []).flatMap(({ entity, rect }) => {
    const name = names.get(keyOf(entity));
    return name ? { entity: { ...entity, name }, rect } : [];
  });
  if (copied.length === 0) return undefined;
  const drawing = currentDrawing();
  const offset = freeOffset(
    copied.map(({ rect }) => rect),
    boxesOf(drawing).map(({ rect }) => rect),
  );
  return pin(
    drawing,
    copied.map(({ entity, rect }) => ({ entity, rect: shifted(rect, offset) })),
  );
}

/** Leaves out each that lies in another of them. */
export function outermost<Thing extends Entity>(entities: Thing[]): Thing[] {
  const { manifest } = useProject.getState().model;
  const keys = new Set(entities.map(keyOf));
  const has = (kind: Entity["kind"], name = "") => keys.has(keyOf({ kind, name }));
  return entities.filter(({ kind, name }) => {
    if (kind === "group") return !has("node", manifest.groups.find((it) => it.name === name)?.node);
    const imported = kind === "instance" && manifest.imports.find((it) => it.name === name);
    if (imported) return !has("node", imported.via);
    const instance = kind === "instance" && manifest.instances.find((it) => it.name === name);
    return !instance || !(has("group", instance.in) || has("node", nodeOf(manifest, instance)));
  });
}
