// What it takes to delete things, and what else that touches.

import {
  type Entity,
  type Manifest,
  type ManifestEdit,
  type Mention,
  mentionsIn,
  nodeOf,
  type ProjectFiles,
  scenarioFiles,
  serverFrom,
} from "@ambience/manifest-model";
import { keyOf, type Selection, type Wire } from "../shell/view.ts";
import { entriesOf } from "./entries.ts";
import { changedCalls, projectAfter, type Sources } from "./forecast.ts";
import type { Model } from "./project.ts";
import { bindingOf } from "./wiring.ts";

/** So that nothing has already gone with its container when its own turn comes. */
const innermostFirst: Selection["kind"][] = [
  "wire",
  "link",
  "instance",
  "group",
  "node",
  "network",
];

export function removalOf(things: Selection[]): ManifestEdit[] {
  return innermostFirst
    .flatMap((kind) => things.filter((thing) => thing.kind === kind))
    .map((thing) => {
      if (thing.kind === "wire") return { type: "unwire", client: thing.client, slot: thing.slot };
      if (thing.kind === "link") return { type: "leave", node: thing.node, network: thing.network };
      return { type: "remove", kind: thing.kind, name: thing.name };
    });
}

/** All that was not chosen and yet is touched, a phrase each. */
export interface Dependents {
  contents: string[];
  unwired: string[];
  cutOff: string[];
  rerouted: string[];
  scenarios: string[];
}

/** Throws `EditError`. */
export function dependentsOf(sources: Sources, before: Model, things: Selection[]): Dependents {
  const after = projectAfter(sources, removalOf(things));
  const chosen = new Set(things.map(keyOf));
  const kept = new Set(entriesOf(after.manifest).map(keyOf));
  const gone = entriesOf(before.manifest).filter((entry) => !kept.has(keyOf(entry)));

  const wires = wiresOf(before.manifest).filter(
    (wire) => !chosen.has(keyOf(wire)) && kept.has(keyOf({ kind: "instance", name: wire.client })),
  );
  const left = new Set(after.manifest && wiresOf(after.manifest).map(keyOf));
  const hasLostRoute = ({ client, slot }: Wire) =>
    bindingOf(before, client, slot) && !bindingOf(after, client, slot);
  const call = ({ client, slot, server }: Call) => `${client}.${slot} → ${server}`;
  return {
    contents: gone
      .filter((entry) => !chosen.has(keyOf(entry)))
      .map(({ kind, name }) => `${kind === "instance" ? "service" : kind} ${name}`),
    unwired: wires.filter((wire) => !left.has(keyOf(wire))).map(call),
    cutOff: wires.filter((wire) => left.has(keyOf(wire)) && hasLostRoute(wire)).map(call),
    rerouted: changedCalls(before, after),
    scenarios: scenariosNaming(sources.files, gone),
  };
}

type Call = Wire & { server: string };

function wiresOf(manifest: Manifest): Call[] {
  return manifest.instances.flatMap((instance) =>
    Object.entries(instance.deps).map(([slot, written]): Call => {
      const server = serverFrom(nodeOf(manifest, instance), written);
      return { kind: "wire", client: instance.name, slot, server };
    }),
  );
}

function scenariosNaming(files: ProjectFiles, gone: Entity[]): string[] {
  const isGone = ({ kind, name }: Mention) =>
    gone.some((it) => it.kind === kind && it.name === name);
  return scenarioFiles(files).flatMap((path) => {
    const mentions = mentionsIn(files.get(path) ?? "") ?? [];
    const names = new Set(mentions.filter(isGone).map(({ name }) => name));
    return names.size > 0 ? `${path} names ${[...names].join(", ")}` : [];
  });
}
