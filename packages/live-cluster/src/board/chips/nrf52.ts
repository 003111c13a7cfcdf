import { type BoardPlatform, type EmulatedChip, edited } from "./chip.ts";

const hex = (value: number) => `0x${value.toString(16)}`;

/** Renode's nRF52840, cut to the board's memory, stands in for the nRF52833 too. */
export const nrf52: EmulatedChip = {
  stock: "nrf52840.repl",
  describe: (stock, platform) =>
    edited(stock, [
      [/^(flash: .*\n\s+size: )\w+/m, `$1${hex(platform.memory.storage.start)}`],
      [/^(ram: .*\n\s+size: )\w+/m, `$1${hex(platform.memory.ramSize)}`],
      [/^(gpio0|gpio1|gpiote|twi0|twi1|sysbus):.*\n( +.*\n)*/gm, ""],
      // No driver uses these, and each makes Renode slower.
      [/^(i2s|pdm|spi2|ecb|rtc\d|timer[034]):.*\n( +.*\n)*/gm, ""],
      [/Wireless.NRF52840_Radio/, "Nrf52.Radio"],
      [/UART.NRF52840_UART/g, "Nrf52.Uarte"],
    ]) + modelled(platform),
  models: ["Registers", "Pins", "Analog", "Twim", "Flash", "Radio", "Uarte"].map(
    (name) => `nrf52/${name}.cs`,
  ),
  consoleUart: () => "uart0",
  xbeeUart: () => "uart1",
  radio: "radio",
  setUp: factoryInformation,
};

function modelled({ memory: { storage } }: BoardPlatform): string {
  const model = (name: string, type: string, address: number, settings = "") =>
    `${name}: Nrf52.${type} @ sysbus ${hex(address)}${settings && ` { ${settings} }`}\n`;
  const pwms = [0x4001_c000, 0x4002_1000, 0x4002_2000, 0x4002_d000];
  return [
    "ficr: Memory.MappedMemory @ sysbus 0x10000000 { size: 0x1000 }\n",
    model("pins", "Pins", 0x5000_0000),
    model("saadc", "Saadc", 0x4000_7000),
    model("temp", "Temp", 0x4000_c000),
    ...pwms.map((address, unit) => model(`pwm${unit}`, "Pwm", address, "pins: pins")),
    model("twim0", "Twim", 0x4000_3000, "pins: pins"),
    model("twim1", "Twim", 0x4000_4000, "pins: pins"),
    model("nvmc", "Nvmc", 0x4001_e000),
    model("uicr", "Flash", 0x1000_1000, "controller: nvmc; size: 0x1000"),
    model("storage", "Flash", storage.start, `controller: nvmc; size: ${hex(storage.size)}`),
  ].join("");
}

/** The part and its variant, the first that locks itself, and a made-up thermometer's curve. */
function factoryInformation({ memory }: BoardPlatform): string[] {
  const isNrf52840 = memory.flashSize > 512 << 10;
  const words = (address: number, values: number[]) =>
    values.map((value, index) => `ficr WriteDoubleWord ${hex(address + 4 * index)} ${value}`);
  const curve = Array.from({ length: 17 }, (_, index) => index + 1);
  const variant = Buffer.from(isNrf52840 ? "AAF0" : "AAB0").readUInt32BE();
  return [...words(0x100, [isNrf52840 ? 0x52840 : 0x52833, variant]), ...words(0x404, curve)];
}
