// What it means to let go of something over the canvas.

import {
  applyEdit,
  type Binding,
  EditError,
  freeName,
  loadProject,
  type Manifest,
  type ManifestEdit,
  type NetworkKind,
} from "@ambience/manifest-model";
import { useProject } from "../project/project.ts";
import type { Entity } from "../shell/view.ts";
import { bindingKinds, namePrefixes } from "../wording.ts";
import type { Hit } from "./hit-test.ts";

export type NewThing =
  | { kind: "new-node"; platform: string }
  | { kind: "new-network"; network: NetworkKind }
  | { kind: "new-group" }
  | { kind: "new-instance"; service: string };

/** What the pointer can carry: something from the palette, or a box from a card. */
export type Cargo = NewThing | { kind: "instance" | "group"; name: string };

export interface Drop {
  edit: ManifestEdit;
  /** What the edit adds or moves. */
  subject: Entity;
  /** The box that takes it, unless that is the canvas itself. */
  target?: Entity;
}

export function dropOf(cargo: Cargo, { node, group }: Hit, manifest: Manifest): Drop | undefined {
  if (cargo.kind === "new-node") {
    const { platform } = cargo;
    const name = freeName(manifest, namePrefixes[platform] ?? "board");
    return { edit: { type: "add-node", name, platform }, subject: { kind: "node", name } };
  }
  if (cargo.kind === "new-network") {
    const kind = cargo.network;
    const name = freeName(manifest, namePrefixes[kind] ?? kind);
    return { edit: { type: "add-network", name, kind }, subject: { kind: "network", name } };
  }
  if (node === undefined) return undefined;

  const onNode: Entity = { kind: "node", name: node };
  const inGroup: Entity =
    group && group.style !== "own" ? { kind: "group", name: group.name } : onNode;
  switch (cargo.kind) {
    case "new-group": {
      const name = freeName(manifest, "group");
      const subject: Entity = { kind: "group", name };
      return { edit: { type: "add-group", name, node }, subject, target: onNode };
    }
    case "new-instance": {
      const { service } = cargo;
      const name = freeName(manifest, service);
      const edit: ManifestEdit = { type: "add-instance", name, service, in: inGroup.name };
      return { edit, subject: { kind: "instance", name }, target: inGroup };
    }
    case "group": {
      if (manifest.groups.find(({ name }) => name === cargo.name)?.node === node) return undefined;
      const edit: ManifestEdit = { type: "move-group", group: cargo.name, node };
      return { edit, subject: cargo, target: onNode };
    }
    case "instance": {
      const instance = manifest.instances.find(({ name }) => name === cargo.name);
      if (instance?.in === inGroup.name) return undefined;
      const edit: ManifestEdit = { type: "move-instance", instance: cargo.name, in: inGroup.name };
      return { edit, subject: cargo, target: inGroup };
    }
  }
}

const maxConsequences = 4;

/** What an edit would do to the calls, and what it would break, a sentence each. */
export function consequencesOf(edit: ManifestEdit): string[] {
  const { files, deployment, project } = useProject.getState();
  let text: string;
  try {
    text = applyEdit(files.get(deployment) ?? "", edit);
  } catch (error) {
    if (error instanceof EditError) return [error.message];
    throw error;
  }
  const next = loadProject(new Map(files).set(deployment, text), { deployment });
  const way = (binding?: Binding) => (binding ? bindingKinds[binding.kind] : "no route");

  const calls = next.bindings.flatMap((after) => {
    const { client, slot, server } = after;
    const before = project.bindings.find((each) => each.client === client && each.slot === slot);
    if (before?.kind === after.kind) {
      const isRerouted = after.kind === "network" && `${before.path}` !== `${after.path}`;
      const networks = after.path.filter((_, index) => index % 2 === 1).join(", ");
      return isRerouted ? [`${client} → ${server}: now over ${networks}`] : [];
    }
    return [`${client} → ${server}: ${way(before)} becomes ${way(after)}`];
  });
  const isMove = edit.type === "move-instance" || edit.type === "move-group";
  const faults = next.diagnostics
    .map(({ message }) => message)
    .filter((message) => isMove && !project.diagnostics.some((old) => old.message === message));
  return [...faults, ...calls].slice(0, maxConsequences);
}
