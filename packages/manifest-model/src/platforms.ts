import { boards } from "./boards/index.ts";
import { computerPower } from "./hardware/power.ts";
import type { NetworkKind, Platform, StorageLayout } from "./hardware/types.ts";
import { KiB, MiB } from "./quantities.ts";

export const networkKinds: readonly NetworkKind[] = ["udp", "websocket", "serial", "radio", "xbee"];

/** What stands in for flash where there is no board. kernel/ports/linux has these sizes too. */
export const hostStorage: StorageLayout = { start: 0, size: 4 * MiB, eraseSize: 64 * KiB };
const storage = { kind: "storage" } as const;

export const storageOf = ({ memory }: Platform) => memory?.storage ?? hostStorage;

/** A VM's disk: its storage, and then its revoked tokens. */
export const vmDiskSize = hostStorage.size + 64 * KiB;

/** A board or a VM, which runs kernel/net and is found by greetings. The others have sockets. */
export const hasOwnIpStack = ({ memory, port }: Platform) =>
  memory !== undefined || (port.cpu === "x86-64" && port.system === "vm");

export const platforms: Platform[] = [
  {
    name: "browser",
    title: "Browser tab",
    links: ["websocket", "serial", "xbee"],
    devices: { panel: { kind: "panel" }, storage },
    port: { cpu: "wasm32" },
    power: computerPower,
  },
  {
    name: "nodejs",
    title: "Node.js",
    links: ["udp", "websocket", "serial", "xbee"],
    devices: { storage },
    port: { cpu: "wasm32" },
    power: computerPower,
  },
  {
    name: "linux",
    title: "Linux",
    links: ["udp", "serial", "xbee"],
    devices: { storage },
    port: { cpu: "x86-64", system: "linux" },
    power: computerPower,
  },
  {
    name: "x86-64-vm",
    title: "x86-64 VM",
    links: ["udp"],
    port: { cpu: "x86-64", system: "vm" },
    power: computerPower,
    devices: { storage },
  },
  ...boards,
];

export function platformNamed(name: string | undefined): Platform | undefined {
  return platforms.find((platform) => platform.name === name);
}
