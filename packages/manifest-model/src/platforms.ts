import {
  discoveryPinout,
  microbitPinout,
  nrf52840DkPinout,
  nrf52840MdkPinout,
  nucleoPinout,
} from "./devices/pinouts.ts";
import { computerPower, nrf52Power, stm32f7Power } from "./hardware/power.ts";
import { stm32Pin } from "./hardware/stm32f7.ts";
import type { NetworkKind, Platform, StorageLayout } from "./plan/types.ts";
import { KiB, MiB } from "./quantities.ts";

export const networkKinds: readonly NetworkKind[] = ["udp", "websocket", "serial", "radio", "xbee"];

const pin = (port: number, number: number) => 32 * port + number;

const nrf52 = { cpu: "cortex-m4", chip: "nrf52" } as const;
const stm32f7 = { cpu: "cortex-m4", chip: "stm32f7" } as const;
const nrfLinks: NetworkKind[] = ["serial", "radio", "xbee"];
const stm32Links: NetworkKind[] = ["udp", "serial", "xbee"];

function memory(
  flashStart: number,
  flashSize: number,
  ramSize: number,
  storage: Omit<StorageLayout, "start">,
) {
  const start = flashStart + flashSize - storage.size;
  return { flashStart, flashSize, ramStart: 0x2000_0000, ramSize, storage: { start, ...storage } };
}

const nrf52833 = memory(0, 512 * KiB, 128 * KiB, { size: 64 * KiB, eraseSize: 4 * KiB });
const nrf52840 = memory(0, MiB, 256 * KiB, { size: 128 * KiB, eraseSize: 4 * KiB });
// Its last sectors are large, and a store that survives a power cut needs two.
const stm32f746 = memory(0x0800_0000, MiB, 320 * KiB, { size: 512 * KiB, eraseSize: 256 * KiB });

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
  {
    name: "microbit-v2",
    title: "micro:bit v2",
    links: nrfLinks,
    memory: nrf52833,
    power: nrf52Power,
    pinout: microbitPinout,
    port: {
      ...nrf52,
      console: { tx: pin(0, 6), rx: pin(1, 8) },
      xbee: { tx: pin(0, 3), rx: pin(0, 4) },
      probe: {
        protocol: "daplink",
        part: "nRF52833",
        boardIdPrefixes: ["9903", "9904", "9905", "9906"],
      },
    },
  },
  {
    name: "nrf52840-dk",
    title: "nRF52840 DK",
    links: nrfLinks,
    memory: nrf52840,
    power: nrf52Power,
    pinout: nrf52840DkPinout,
    port: {
      ...nrf52,
      console: { tx: pin(0, 6), rx: pin(0, 8) },
      xbee: { tx: pin(1, 2), rx: pin(1, 1) },
    },
  },
  {
    name: "nrf52840-mdk",
    title: "nRF52840 MDK",
    links: nrfLinks,
    memory: nrf52840,
    power: nrf52Power,
    pinout: nrf52840MdkPinout,
    port: {
      ...nrf52,
      console: { tx: pin(0, 20), rx: pin(0, 19) },
      xbee: { tx: pin(0, 6), rx: pin(0, 7) },
      probe: { protocol: "daplink", part: "nRF52840", boardIdPrefixes: ["1026"] },
    },
  },
  {
    name: "stm32f746-disco",
    title: "STM32F746 Discovery",
    links: stm32Links,
    memory: stm32f746,
    power: stm32f7Power,
    pinout: discoveryPinout,
    port: {
      ...stm32f7,
      clock: { megahertz: 25, isCrystal: true },
      console: { tx: stm32Pin("A", 9), rx: stm32Pin("B", 7) },
      xbee: { tx: stm32Pin("C", 6), rx: stm32Pin("C", 7) },
      probe: { protocol: "stlink", part: "STM32F746", boardIdPrefixes: ["0815"] },
    },
  },
  {
    name: "stm32f746-nucleo",
    title: "STM32F746 Nucleo",
    links: stm32Links,
    memory: stm32f746,
    power: stm32f7Power,
    pinout: nucleoPinout,
    port: {
      ...stm32f7,
      clock: { megahertz: 8, isCrystal: false },
      console: { tx: stm32Pin("D", 8), rx: stm32Pin("D", 9) },
      xbee: { tx: stm32Pin("G", 14), rx: stm32Pin("G", 9) },
      probe: { protocol: "stlink", part: "STM32F746", boardIdPrefixes: ["0816"] },
    },
  },
];
