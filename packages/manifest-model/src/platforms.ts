import type { NetworkKind, Platform } from "./plan-types.ts";
import { KiB, MiB } from "./quantities.ts";

export const networkKinds: readonly NetworkKind[] = ["udp", "websocket", "serial", "radio", "xbee"];

const pin = (port: number, number: number) => 32 * port + number;

const nrf52 = { cpu: "cortex-m4", chip: "nrf52" } as const;
const nrfLinks: NetworkKind[] = ["serial", "radio", "xbee"];
const stm32Links: NetworkKind[] = ["udp", "serial", "xbee"];

const ramStart = 0x2000_0000;
const nrf52833 = { flashStart: 0, flashSize: 512 * KiB, ramStart, ramSize: 128 * KiB };
const nrf52840 = { flashStart: 0, flashSize: MiB, ramStart, ramSize: 256 * KiB };
const stm32f746 = { flashStart: 0x0800_0000, flashSize: MiB, ramStart, ramSize: 320 * KiB };

export const platforms: Platform[] = [
  {
    name: "browser",
    title: "Browser tab",
    links: ["websocket", "serial", "xbee"],
    port: { cpu: "wasm32" },
  },
  {
    name: "nodejs",
    title: "Node.js",
    links: ["udp", "websocket", "serial", "xbee"],
    port: { cpu: "wasm32" },
  },
  { name: "linux", title: "Linux", links: ["udp", "serial", "xbee"], port: { cpu: "x86-64" } },
  { name: "x86-64-vm", title: "x86-64 VM", links: ["udp"] },
  {
    name: "microbit-v2",
    title: "micro:bit v2",
    links: nrfLinks,
    memory: nrf52833,
    port: {
      ...nrf52,
      console: { tx: pin(0, 6), rx: pin(1, 8) },
      probe: { protocol: "daplink", boardIdPrefixes: ["9903", "9904", "9905", "9906"] },
    },
  },
  {
    name: "nrf52840-dk",
    title: "nRF52840 DK",
    links: nrfLinks,
    memory: nrf52840,
    port: { ...nrf52, console: { tx: pin(0, 6), rx: pin(0, 8) } },
  },
  {
    name: "nrf52840-mdk",
    title: "nRF52840 MDK",
    links: nrfLinks,
    memory: nrf52840,
    port: { ...nrf52, console: { tx: pin(0, 20), rx: pin(0, 19) } },
  },
  { name: "stm32f746-disco", title: "STM32F746 Discovery", links: stm32Links, memory: stm32f746 },
  { name: "stm32f746-nucleo", title: "STM32F746 Nucleo", links: stm32Links, memory: stm32f746 },
];
