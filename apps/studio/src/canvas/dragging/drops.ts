// What it means to let go of something over the canvas.

import {
  type Entity,
  freeName,
  type ManifestEdit,
  type NetworkKind,
  type PastePlace,
} from "@ambience/manifest-model";
import type { Model } from "../../project/project.ts";
import { wiresToOwnDevices } from "../../project/wiring.ts";
import { namePrefixes, unqualified } from "../../wording.ts";

export type NewThing =
  | { kind: "new-node"; platform: string }
  | { kind: "new-network"; network: NetworkKind }
  | { kind: "new-group" }
  | { kind: "new-import" }
  | { kind: "new-instance"; service: string };

/** What the pointer can carry: something from the palette, or groups and instances from cards. */
export type Cargo = NewThing | { kind: "boxes"; boxes: Entity[] };

/** What letting go would do. It has no edits if it is refused. */
export interface Proposal {
  /** Such as "Move to hub", or why it is refused. */
  words: string;
  edits: ManifestEdit[];
  /** The box that takes it, unless that is the canvas itself. */
  target?: Entity;
}

export interface Drop extends Proposal {
  /** What the edits add or move. */
  subjects: Entity[];
}

const needsHost = "Only a Node.js node can call an outside service.";
const refusal = (words: string): Drop => ({ words, edits: [], subjects: [] });

/** An interface that no service implements is most likely an outside one's. */
function likelyImport({ interfaces, services }: Model): string | undefined {
  const own = new Set(services.map((service) => service.implements.name));
  return interfaces.find((name) => !own.has(name)) ?? interfaces[0];
}

export function dropOf(
  cargo: Cargo,
  place: PastePlace | undefined,
  model: Model,
): Drop | undefined {
  const { manifest } = model;
  const adding = (subject: Entity, edit: ManifestEdit, target?: Entity): Drop => {
    const words = target ? `Add to ${target.name}` : `Add ${subject.name}`;
    return { words, edits: [edit], subjects: [subject], target };
  };
  if (cargo.kind === "new-node") {
    const { platform } = cargo;
    const name = freeName(manifest, namePrefixes[platform] ?? "board");
    return adding({ kind: "node", name }, { type: "add-node", name, platform });
  }
  if (cargo.kind === "new-network") {
    const kind = cargo.network;
    const name = freeName(manifest, namePrefixes[kind] ?? kind);
    return adding({ kind: "network", name }, { type: "add-network", name, kind });
  }
  if (!place) return undefined;

  const { node, group } = place;
  const onNode: Entity = { kind: "node", name: node };
  const inGroup: Entity = group === undefined ? onNode : { kind: "group", name: group };
  const isHost = manifest.nodes.find(({ name }) => name === node)?.platform === "nodejs";
  switch (cargo.kind) {
    case "new-group": {
      const name = freeName(manifest, "group");
      return adding({ kind: "group", name }, { type: "add-group", name, node }, onNode);
    }
    case "new-instance": {
      const { service } = cargo;
      const name = freeName(manifest, service);
      const edit: ManifestEdit = { type: "add-instance", name, service, in: inGroup.name };
      const drop = adding({ kind: "instance", name }, edit, inGroup);
      return { ...drop, edits: [edit, ...wiresToOwnDevices(model, { name, service, node })] };
    }
    case "new-import": {
      const provided = likelyImport(model);
      if (!provided) return refusal("Describe the outside service in a lidl file first.");
      if (!isHost) return refusal(needsHost);
      const name = freeName(manifest, unqualified(provided));
      const url = "http://localhost:8000";
      const edit = { type: "add-import", name, implements: provided, via: node, url } as const;
      return adding({ kind: "instance", name }, edit, onNode);
    }
    case "boxes": {
      const viaOf = (name: string) => manifest.imports.find((each) => each.name === name)?.via;
      const hasImport = cargo.boxes.some(({ kind, name }) => kind === "instance" && viaOf(name));
      if (hasImport && !isHost) return refusal(needsHost);
      const edits = cargo.boxes.flatMap(({ kind, name }): ManifestEdit | [] => {
        if (kind === "group") {
          const isThere = manifest.groups.find((each) => each.name === name)?.node === node;
          return isThere ? [] : { type: "move-group", group: name, node };
        }
        const via = viaOf(name);
        if (via) return via === node ? [] : { type: "move-instance", instance: name, in: node };
        const isThere = manifest.instances.find((each) => each.name === name)?.in === inGroup.name;
        return isThere ? [] : { type: "move-instance", instance: name, in: inGroup.name };
      });
      if (edits.length === 0) return undefined;
      const target = edits.some(({ type }) => type === "move-instance") ? inGroup : onNode;
      return { words: `Move to ${target.name}`, edits, subjects: cargo.boxes, target };
    }
  }
}
