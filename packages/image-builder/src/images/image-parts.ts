// The hashes from which `replacementOf` tells, beforehand, how a node would take another image.

import type { PlannedNode } from "@ambience/manifest-model";
import { sha256 } from "../cache.ts";
import { named } from "../lookup.ts";
import type { NodeBuild } from "./node-parts.ts";
import { groupSettings, type PlacedGroup } from "./table.ts";

/** Whether it takes a new image while it runs. A board and a VM restart, in the simulator too. */
export function adopts({ platform: { port } }: PlannedNode, replaceable: boolean): boolean {
  return (
    replaceable && (port.cpu === "wasm32" || (port.cpu === "x86-64" && port.system === "linux"))
  );
}

/** `code` is the kernel's, and then each group's. Undefined for a node that does not adopt. */
export function imageParts(build: NodeBuild, placed: PlacedGroup[], code: Uint8Array[]) {
  const { plan, node, keyring, replaceable } = build;
  if (!adopts(node, replaceable)) return undefined;
  const [kernel = "", ...programs] = code;
  const groups = placed.map((each, index) => ({
    group: each.group,
    hash: sha256(JSON.stringify(groupSettings(each)), programs[index] ?? ""),
  }));
  const isLinux = node.platform.port.cpu === "x86-64";
  const fixed = {
    platform: node.platform.name,
    // Linux cannot unload what runs in the kernel's own process.
    inKernel: groups.flatMap(({ group, hash }) => (isLinux && group.kernel ? hash : [])),
    // A process is given its serial lines as it starts.
    lines: node.links.flatMap(({ network, address }) => {
      const { kind } = named(plan.networks, network);
      return kind === "serial" || kind === "xbee" ? { network, kind, address } : [];
    }),
  };
  return {
    fixed: sha256(JSON.stringify(fixed), keyring?.nodeRoot(node.name) ?? "", kernel),
    groups: Object.fromEntries(groups.map(({ group, hash }) => [group.name, hash])),
  };
}

export type ImageParts = ReturnType<typeof imageParts>;
