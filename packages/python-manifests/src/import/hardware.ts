// The nearest that the studio has to the original's platforms and kinds of network.

import { type NetworkKind, parseAddress, platformNamed, platforms } from "@ambience/manifest-model";
import { familyOf } from "../families.ts";
import type { NetworkType } from "../original/dsl.ts";
import type { Node } from "../original/model.ts";

export const kindOfType: Record<NetworkType, NetworkKind> = {
  UDP: "udp",
  TCP: "udp",
  UnixDomain: "udp",
  RestHttp: "udp",
  XBee: "xbee",
};

export function nearestPlatform({ name, lineage, natives }: Node, links: NetworkKind[]): string {
  const own = lineage.find((each) => platforms.some((platform) => platform.name === each));
  if (own) return own;
  const clues = lineage.length > 0 ? [...lineage, ...natives] : [name.value];
  const family = clues.map(familyOf).find((each) => each !== undefined) ?? [];
  const hasLinks = (each: string) =>
    links.every((kind) => platformNamed(each)?.links.includes(kind));
  return family.find(hasLinks) ?? "linux";
}

/** An XBee's number comes from its node's name here, and a socket is never a path. */
export function isUsableAddress(kind: NetworkKind, address: string): boolean {
  const isSocket = kind === "udp" || kind === "websocket";
  return isSocket ? parseAddress(address) !== undefined : address.startsWith("/");
}
