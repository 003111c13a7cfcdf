// Renode's STM32F746 ignores clocks and pins, and has no flash controller or ADC. So this one keeps
// its core, USARTs, kernel's timer, RNG, watchdog and MAC, and has strict models for the rest.

import { type Stm32Port, type UartPins, type Usart, usartOn } from "@ambience/manifest-model";
import type { BoardPlatform, EmulatedChip } from "./chip.ts";

const models = ["Rcc", "Block", "Gated", "Gpio", "Flash", "Adc", "PwmTimer", "I2c"];

export const stm32f7: EmulatedChip = {
  stock: "stm32f746.repl",
  models: models.map((name) => `stm32f7/${name}.cs`),
  describe: (_stock, platform, xbee) =>
    [
      core(platform),
      ...[portOf(platform).console, ...(xbee ? [xbee] : [])].map(usart),
      ...converters,
      ...timers,
      ...buses,
    ].join("\n"),
  consoleUart: (platform) => `usart${unitOn(portOf(platform).console)}`,
  xbeeUart: (pins) => `usart${unitOn(pins)}`,
};

function portOf({ port, title }: BoardPlatform): Stm32Port {
  if (port.cpu === "cortex-m4" && port.chip === "stm32f7") return port;
  throw new Error(`${title} has no STM32F746.`);
}

function unitOn(pins: UartPins): Usart {
  const unit = usartOn(pins);
  if (unit === undefined) throw new Error(`No USART has the pins ${pins.tx} and ${pins.rx}.`);
  return unit;
}

function core(platform: BoardPlatform): string {
  const { flashStart, ramStart, ramSize, storage } = platform.memory;
  const { clock } = portOf(platform);
  const codeSize = storage.start - flashStart;
  return `
nvic: IRQControllers.NVIC @ sysbus 0xE000E000 { priorityMask: 0xF0; systickFrequency: 216000000; IRQ -> cpu@0 }
cpu: CPU.CortexM @ sysbus { cpuType: "cortex-m7"; nvic: nvic; numberOfMPURegions: 8 }
debugSupport: Memory.ArrayMemory @ sysbus 0xE0042000 { size: 16 }
ram: Memory.MappedMemory @ sysbus ${ramStart} { size: ${ramSize} }
flash: Memory.MappedMemory @ sysbus ${flashStart} { size: ${codeSize} }
storage: Stm32f7.Storage @ sysbus ${storage.start} { controller: flashControl; offsetInFlash: ${codeSize}; size: ${storage.size} }
flashControl: Stm32f7.FlashController @ sysbus 0x40023C00 { rcc: rcc; cpu: cpu }
calibration: Stm32f7.Calibration @ sysbus 0x1FF0F448
rcc: Stm32f7.Rcc @ sysbus 0x40023800 { nvic: nvic; externalMhz: ${clock.megahertz}; hasCrystal: ${clock.isCrystal} }
power: Stm32f7.Power @ sysbus 0x40007000 { rcc: rcc }
gpio: Stm32f7.Gpio @ sysbus 0x40020000 { rcc: rcc }
watchdog: Timers.STM32_IndependentWatchdog @ sysbus 0x40003000 { frequency: 32000 }
timer5: Timers.STM32_Timer @ sysbus { frequency: 108000000; initialLimit: 0xFFFFFFFF; IRQ -> nvic@50 }
timer5Gate: Stm32f7.Gated @ sysbus 0x40000C00 { rcc: rcc; gate: "APB1 3"; inner: timer5 }
rng: Miscellaneous.STM32F4_RNG @ sysbus
rngGate: Stm32f7.GatedRng @ sysbus 0x50060800 { rcc: rcc; inner: rng }
ethernet: Network.SynopsysEthernetMAC @ sysbus 0x40028000 { IRQ -> nvic@61 }
adcCommon: Stm32f7.AdcCommon @ sysbus 0x40012300 { rcc: rcc }`;
}

const usarts = {
  1: { address: 0x4001_1000, gate: "APB2 4", interrupt: 37, pinFunction: 7 },
  2: { address: 0x4000_4400, gate: "APB1 17", interrupt: 38, pinFunction: 7 },
  3: { address: 0x4000_4800, gate: "APB1 18", interrupt: 39, pinFunction: 7 },
  6: { address: 0x4001_1400, gate: "APB2 5", interrupt: 71, pinFunction: 8 },
};

function usart(pins: UartPins): string {
  const name = `usart${unitOn(pins)}`;
  const { address, gate, interrupt, pinFunction } = usarts[unitOn(pins)];
  const hertz = gate.startsWith("APB1") ? 54e6 : 108e6;
  return `
${name}: UART.STM32F7_USART @ sysbus { frequency: ${hertz}; IRQ -> nvic@${interrupt} }
${name}Gate: Stm32f7.GatedUsart @ sysbus ${address} { rcc: rcc; gate: "${gate}"; inner: ${name}; gpio: gpio; function: ${pinFunction}; tx: ${pins.tx}; rx: ${pins.rx} }`;
}

const converters = [
  [1, 0x4001_2000, "APB2 8", "PA0 PA1 PA2 PA3 PA4 PA5 PA6 PA7 PB0 PB1 PC0 PC1 PC2 PC3 PC4 PC5"],
  [3, 0x4001_2200, "APB2 10", "PA0 PA1 PA2 PA3 PF6 PF7 PF8 PF9 PF10 PF3 PC0 PC1 PC2 PC3 PF4 PF5"],
].map(
  ([unit, address, gate, pins]) =>
    `adc${unit}: Stm32f7.Adc @ sysbus ${address} { rcc: rcc; gate: "${gate}"; gpio: gpio; common: adcCommon; pins: "${pins}" }`,
);

const timers = [
  [1, 0x4001_0000, "APB2 0"],
  [2, 0x4000_0000, "APB1 0"],
  [3, 0x4000_0400, "APB1 1"],
  [4, 0x4000_0800, "APB1 2"],
  [8, 0x4001_0400, "APB2 1"],
  [9, 0x4001_4000, "APB2 16"],
  [10, 0x4001_4400, "APB2 17"],
  [11, 0x4001_4800, "APB2 18"],
  [12, 0x4000_1800, "APB1 6"],
  [13, 0x4000_1c00, "APB1 7"],
  [14, 0x4000_2000, "APB1 8"],
].map(
  ([unit, address, gate]) =>
    `timer${unit}: Stm32f7.PwmTimer @ sysbus ${address} { rcc: rcc; gate: "${gate}"; isAdvanced: ${unit === 1 || unit === 8}; widest: ${unit === 2 ? "0xFFFFFFFF" : "0xFFFF"} }`,
);

const buses = [
  [1, 0x4000_5400, "APB1 21", "PB6 PB8", "PB7 PB9"],
  [2, 0x4000_5800, "APB1 22", "PB10 PF1 PH4", "PB11 PF0 PH5"],
  [3, 0x4000_5c00, "APB1 23", "PA8 PH7", "PC9 PH8"],
  [4, 0x4000_6000, "APB1 24", "PD12 PF14 PH11", "PD13 PF15 PH12"],
].map(
  ([unit, address, gate, clock, data]) =>
    `i2c${unit}: Stm32f7.I2c @ sysbus ${address} { rcc: rcc; gate: "${gate}"; gpio: gpio; clockPins: "${clock}"; dataPins: "${data}" }`,
);
