// Edits to a node's devices, which keep the wires, facts and exports that name them right.

import { builtInDevices, ownNode, serverFrom, splitDevice } from "../devices/catalogue.ts";
import { kernelServices } from "../library/kernel-services.ts";
import { platformNamed } from "../platforms.ts";
import { draftOfValue, textOf } from "../yaml/draft.ts";
import { quote } from "../yaml/report.ts";
import { namesIn } from "./draft-lists.ts";
import { EditError, requireValidName } from "./edit-error.ts";
import type { ManifestDraft } from "./manifest-draft.ts";
import type { ManifestEdit } from "./types.ts";

type Edit<Type> = Extract<ManifestEdit, { type: Type }>;

function devicesOn(manifest: ManifestDraft, node: string) {
  const entry = manifest.find("node", node);
  const platform = textOf(manifest.get([...entry, "platform"]));
  const path = [...entry, "devices"];
  const builtIn = [...builtInDevices(platformNamed(platform)).keys()];
  return { path, builtIn, listed: namesIn(manifest.get(path)) };
}

function usesOf(manifest: ManifestDraft, device: string) {
  return manifest.serverUses().filter(({ home, server }) => serverFrom(home, server) === device);
}

function refuse(node: string, problem: string, name: string): never {
  throw new EditError(`Node ${quote(node)} ${problem} ${quote(name)}.`);
}

/** A `local` device passes, as its client may be about to move. */
export function requireDevice(manifest: ManifestDraft, server: string): void {
  const { node = "", device = "" } = splitDevice(server) ?? {};
  requireValidName(device);
  if (node === ownNode) return;
  const { builtIn, listed } = devicesOn(manifest, node);
  if (![...builtIn, ...listed, ...kernelServices.keys()].includes(device)) {
    refuse(node, "has no device", device);
  }
}

export function addDevice(manifest: ManifestDraft, { node, name, settings }: Edit<"add-device">) {
  requireValidName(name);
  const { path, builtIn, listed } = devicesOn(manifest, node);
  if (listed.includes(name)) refuse(node, "already lists a device", name);
  if (settings) manifest.set([...path, name], draftOfValue(settings));
  else if (builtIn.includes(name)) manifest.list(path, name);
  else refuse(node, "has no built-in device", name);
}

export function removeDevice(manifest: ManifestDraft, { node, name }: Edit<"remove-device">) {
  const { path, builtIn, listed } = devicesOn(manifest, node);
  if (!listed.includes(name)) refuse(node, "lists no device", name);
  manifest.delete([...path, name]);
  if (builtIn.includes(name)) return;
  for (const use of usesOf(manifest, `${node}.${name}`)) manifest.delete(use.path);
}

export function renameDevice(manifest: ManifestDraft, { node, name, to }: Edit<"rename-device">) {
  const { path, builtIn, listed } = devicesOn(manifest, node);
  if (!manifest.get([...path, name, "kind"])) refuse(node, "has no device of your own named", name);
  if (to === name) return;
  requireValidName(to);
  if ([...builtIn, ...listed].includes(to)) refuse(node, "already has a device", to);
  manifest.rekey([...path, name], to);
  for (const { server, redirect } of usesOf(manifest, `${node}.${name}`)) {
    redirect(server.slice(0, -name.length) + to);
  }
}
