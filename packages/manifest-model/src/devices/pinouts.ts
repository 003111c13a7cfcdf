// Each board's pins and built-in devices. Pins are named as in the chip's manual.

import type { Pinout } from "../plan/types.ts";

const list = (names: string) => names.split(" ");

/** Labels that count up from 0, as on an Arduino header. */
function numbered(prefix: string, pins: string): Record<string, string> {
  return Object.fromEntries(list(pins).map((pin, index) => [`${prefix}${index}`, pin]));
}

function range(prefix: string, first: number, last: number, digits = 1): string[] {
  const name = (offset: number) => prefix + String(first + offset).padStart(digits, "0");
  return Array.from({ length: last - first + 1 }, (_, offset) => name(offset));
}

const onEveryChip = { thermometer: { kind: "thermometer" }, storage: { kind: "storage" } } as const;

const led = (pin: string, active: "high" | "low") => ({ kind: "led", pin, active }) as const;
const buttonToGround = (pin: string) => ({ kind: "button", pin }) as const;
/** ST's boards have their own pull-down resistor. */
const buttonToSupply = (pin: string) =>
  ({ kind: "button", pin, active: "high", pull: "none" }) as const;

export const microbitPinout: Pinout = {
  chip: "nrf52",
  labels: {
    ...numbered("P", "P0.02 P0.03 P0.04 P0.31 P0.28 P0.14 P1.05 P0.11 P0.10 P0.09 P0.30 P0.23"),
    ...{ P12: "P0.12", P13: "P0.17", P14: "P0.01", P15: "P0.13", P16: "P1.02" },
    ...{ P19: "P0.26", P20: "P1.00", SCL: "P0.26", SDA: "P1.00" },
    ...{ SPEAKER: "P0.00", INTERNAL_SCL: "P0.08", INTERNAL_SDA: "P0.16" },
  },
  unlabelled: [],
  // These two are the NFC antenna's until the chip's UICR says otherwise.
  unusable: { "P0.09": "NFC", "P0.10": "NFC" },
  matrix: {
    rows: list("P0.21 P0.22 P0.15 P0.24 P0.19"),
    columns: list("P0.28 P0.11 P0.31 P1.05 P0.30"),
  },
  devices: {
    led: { kind: "led" },
    display: { kind: "display" },
    button: buttonToGround("P5"),
    button_b: buttonToGround("P11"),
    motion: { kind: "motion", pin: "P0" },
    ...onEveryChip,
  },
};

export const nrf52840DkPinout: Pinout = {
  chip: "nrf52",
  labels: {
    ...numbered("A", "P0.03 P0.04 P0.28 P0.29 P0.30 P0.31"),
    ...numbered("D", [...range("P1.", 1, 8, 2), ...range("P1.", 10, 15)].join(" ")),
    ...{ SDA: "P0.26", SCL: "P0.27" },
  },
  unlabelled: [...list("P0.02 P0.24 P0.25 P1.00 P1.09"), ...range("P0.", 11, 16)],
  unusable: { "P0.09": "NFC", "P0.10": "NFC" },
  devices: {
    led: led("P0.13", "low"),
    led2: led("P0.14", "low"),
    led3: led("P0.15", "low"),
    led4: led("P0.16", "low"),
    button: buttonToGround("P0.11"),
    button2: buttonToGround("P0.12"),
    button3: buttonToGround("P0.24"),
    button4: buttonToGround("P0.25"),
    motion: { kind: "motion", pin: "D2" },
    ...onEveryChip,
  },
};

export const nrf52840MdkPinout: Pinout = {
  chip: "nrf52",
  labels: {},
  unlabelled: [
    ...[...range("P0.", 2, 8, 2), ...range("P0.", 11, 17), ...range("P0.", 21, 31)],
    "P1.00",
  ],
  unusable: { "P0.09": "NFC", "P0.10": "NFC" },
  devices: {
    led: led("P0.22", "low"),
    led_red: led("P0.23", "low"),
    led_blue: led("P0.24", "low"),
    button: buttonToGround("P1.00"),
    motion: { kind: "motion", pin: "P0.02" },
    ...onEveryChip,
  },
};

const rmii = "PA1 PA2 PA7 PC1 PC4 PC5 PG11 PG13";
const debugPort = { PA13: "the debug port", PA14: "the debug port" };

export const discoveryPinout: Pinout = {
  chip: "stm32f7",
  labels: {
    ...numbered("A", "PA0 PF10 PF9 PF8 PF7 PF6"),
    ...numbered("D", "PC7 PC6 PG6 PB4 PG7 PI0 PH6 PI3 PI2 PA15 PA8 PB15 PB14 PI1 PB9 PB8"),
    ...{ SDA: "PB9", SCL: "PB8" },
  },
  unlabelled: ["PI11"],
  unusable: debugPort,
  ethernet: list(`${rmii} PG14`),
  devices: {
    led: led("PI1", "high"),
    button: buttonToSupply("PI11"),
    camera: { kind: "camera" },
    motion: { kind: "motion", pin: "D2" },
    ...onEveryChip,
  },
};

export const nucleoPinout: Pinout = {
  chip: "stm32f7",
  labels: {
    ...numbered("A", "PA3 PC0 PC3 PF3 PF5 PF10"),
    ...numbered("D", "PG9 PG14 PF15 PE13 PF14 PE11 PE9 PF13 PF12 PD15 PD14 PA7 PA6 PA5 PB9 PB8"),
    ...{ SDA: "PB9", SCL: "PB8" },
  },
  // The morpho headers have every pin of the chip, bar those of its crystals.
  unlabelled: [
    ...["PA", "PB", "PD", "PE", "PF", "PG"].flatMap((port) => range(port, 0, 15)),
    ...range("PC", 0, 13),
  ],
  unusable: debugPort,
  alwaysDriven: list("PA1 PA7 PC4 PC5"),
  ethernet: list(`${rmii} PB13`),
  devices: {
    led: led("PB0", "high"),
    led_blue: led("PB7", "high"),
    led_red: led("PB14", "high"),
    button: buttonToSupply("PC13"),
    motion: { kind: "motion", pin: "D2" },
    ...onEveryChip,
  },
};
