// The hashes from which `replacementOf` tells, beforehand, how a node would take another image.

import { canAdopt, fixedSettingsOf, isFixedGroup } from "@ambience/manifest-model";
import { sha256 } from "../cache.ts";
import type { NodeBuild } from "./node-parts.ts";
import { groupSettings, type PlacedGroup } from "./table.ts";

export const adopts = ({ node, replaceable }: NodeBuild) => replaceable && canAdopt(node);

/** `code` is the kernel's, and then each group's. Undefined for a node that does not adopt. */
export function imageParts(build: NodeBuild, placed: PlacedGroup[], code: Uint8Array[]) {
  if (!adopts(build)) return undefined;
  const { plan, node, keyring } = build;
  const [kernel = "", ...programs] = code;
  const groups = placed.map((each, index) => ({
    group: each.group,
    hash: sha256(JSON.stringify(groupSettings(each)), programs[index] ?? ""),
  }));
  const fixedGroups = groups.flatMap(({ group, hash }) => (isFixedGroup(node, group) ? hash : []));
  const settings = JSON.stringify([fixedSettingsOf(plan, node), fixedGroups]);
  return {
    fixed: sha256(settings, keyring?.nodeRoot(node.name) ?? "", kernel),
    groups: Object.fromEntries(groups.map(({ group, hash }) => [group.name, hash])),
  };
}

export type ImageParts = ReturnType<typeof imageParts>;
