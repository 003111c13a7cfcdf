// The nearest that the studio has to the original's platforms and kinds of network.

import { type NetworkKind, parseAddress, platforms } from "@ambience/manifest-model";
import type { NetworkType } from "../original/dsl.ts";
import type { Node } from "../original/model.ts";

export const kindOfType: Record<NetworkType, NetworkKind> = {
  UDP: "udp",
  TCP: "udp",
  UnixDomain: "udp",
  RestHttp: "udp",
  XBee: "xbee",
};

/** By what a platform's name holds, the nearest first. The later ones have links that it lacks. */
const families: [RegExp, string[]][] = [
  [/micro:?_?bit/i, ["microbit-v2", "stm32f746-disco"]],
  [/nrf/i, ["nrf52840-dk", "stm32f746-disco"]],
  [/stm32_?f7/i, ["stm32f746-disco"]],
  [/stm32/i, ["stm32f746-nucleo"]],
  [/hosted|linux|rasp|rpi/i, ["linux"]],
  [/x86|amd64|firecracker|qemu|(^|_)vm/i, ["x86-64-vm", "linux"]],
  [/mcu|microcontroller|cortex|esp32|avr/i, ["stm32f746-disco"]],
  [/wasm|browser/i, ["browser", "nodejs"]],
];

export function nearestPlatform({ name, lineage, natives }: Node, links: NetworkKind[]): string {
  const own = lineage.find((each) => platforms.some((platform) => platform.name === each));
  if (own) return own;
  const clues = lineage.length > 0 ? [...lineage, ...natives] : [name.value];
  const [family = []] = clues.flatMap((clue) =>
    families.filter(([pattern]) => pattern.test(clue)).map(([, names]) => names),
  );
  const hasLinks = (each: string) =>
    links.every((kind) => platforms.find(({ name }) => name === each)?.links.includes(kind));
  return family.find(hasLinks) ?? "linux";
}

/** An XBee's number comes from its node's name here, and a socket is never a path. */
export function isUsableAddress(kind: NetworkKind, address: string): boolean {
  const isSocket = kind === "udp" || kind === "websocket";
  return isSocket ? parseAddress(address) !== undefined : address.startsWith("/");
}
