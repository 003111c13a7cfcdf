// What each kind of device takes in a manifest, and the config that its driver gets from that.

import type { Value } from "@ambience/lidl-lang";
import type { DeviceKind } from "../hardware/types.ts";
import type { Driver } from "../library/library.ts";
import type { PlannedNode } from "../plan/types.ts";
import { storageOf } from "../platforms.ts";
import { parseDuration, type Quantity, wholeNumber } from "../quantities.ts";
import type { Fields, Reader } from "../yaml/reader.ts";
import { quote } from "../yaml/report.ts";
import type { Scalar } from "../yaml/tree.ts";
import type { BoardPins, TakenPin } from "./board-pins.ts";
import type { PinUse, Route } from "./chips.ts";

type Setting = "pin" | "scl" | "sda" | "active" | "pull" | "debounce" | "start" | "scene";

interface Setup {
  reader: Reader;
  board: BoardPins;
  node: PlannedNode;
  /** Such as `shed.led`. */
  device: string;
  /** Where the manifest asks for the device. */
  at: Scalar;
  settings: Fields<Setting>;
}

interface Configured {
  driver: Driver;
  config: Record<string, Value>;
  activeHigh?: boolean;
  unit?: number;
  scene?: number;
}

interface Kind {
  /** The settings that name a pin. They are required. */
  pins: Setting[];
  /** What each of them must be able to do, unless any pin will. */
  uses?: PinUse[];
  options: Setting[];
  configure(setup: Setup, ...pins: TakenPin[]): Configured | undefined;
}

/** `pin_mode` in kernel/library/hardware.hpp. */
export const pinModes = { none: 0, up: 1, down: 2, low: 3, high: 4 };

const debounceTime: Quantity = {
  expected: "a duration from 0 to 1s, such as 20ms",
  parse(text) {
    const micros = parseDuration(text);
    return micros !== undefined && micros <= 1e6 ? micros : undefined;
  },
};

function isActiveHigh({ reader, settings }: Setup, otherwise: "high" | "low"): boolean {
  return (reader.choice(settings.active, "level", ["high", "low"]) ?? otherwise) === "high";
}

function pullOf({ reader, settings }: Setup, otherwise: "none" | "up" | "down"): number {
  return pinModes[reader.choice(settings.pull, "pull", ["none", "up", "down"]) ?? otherwise];
}

function sceneOf({ reader, settings }: Setup): number | undefined {
  return reader.quantity(settings.scene, wholeNumber(0, 2 ** 32 - 1));
}

function watched(
  driver: Driver,
  active: "high" | "low",
  debounceMicros: number,
  ...more: Setting[]
): Kind {
  return {
    pins: ["pin"],
    options: ["active", "pull", "debounce", ...more],
    configure(setup, pin) {
      const activeHigh = isActiveHigh(setup, active);
      const debounce = setup.reader.quantity(setup.settings.debounce, debounceTime);
      const config = {
        pin: pin.number,
        mode: pullOf(setup, activeHigh ? "down" : "up"),
        active_high: activeHigh,
        debounce_micros: debounce ?? debounceMicros,
      };
      const scene = sceneOf(setup);
      return { driver, config, activeHigh, ...(scene !== undefined && { scene }) };
    },
  };
}

function onMatrix(driver: Driver): Kind {
  return {
    pins: [],
    options: [],
    configure({ board, at }) {
      const pins = board.takeMatrix(at);
      return pins && { driver, config: { pins } };
    },
  };
}

const packed = (pin: TakenPin, route: Route) => [
  pin.number,
  route.unit,
  route.channel,
  route.function,
];

/** The built-in LED of a board that has only a display. */
export const pixel = onMatrix("pixel");

export const kinds: Record<DeviceKind, Kind> = {
  led: {
    pins: ["pin"],
    options: ["active"],
    configure(setup, pin) {
      const activeHigh = isActiveHigh(setup, "high");
      const config = { pin: pin.number, active_high: activeHigh };
      return { driver: "led", config, activeHigh };
    },
  },
  button: watched("button", "low", 20_000),
  motion: watched("motion", "high", 0, "scene"),
  thermometer: {
    pins: [],
    options: [],
    configure: () => ({ driver: "thermometer", config: {} }),
  },
  display: onMatrix("display"),
  storage: {
    pins: [],
    options: [],
    configure({ node }) {
      const { start, size, eraseSize } = storageOf(node.platform);
      return { driver: "storage", config: { start, size, block_size: eraseSize } };
    },
  },
  gpio: {
    pins: ["pin"],
    options: ["pull", "start"],
    configure(setup, pin) {
      const input = pullOf(setup, "none");
      const start = setup.reader.choice(setup.settings.start, "state", ["input", "low", "high"]);
      const first = start === "low" || start === "high" ? pinModes[start] : input;
      const config = { pin: pin.number, input_mode: input, first_mode: first };
      return { driver: "gpio", config };
    },
  },
  adc: {
    pins: ["pin"],
    uses: ["adc"],
    options: [],
    configure({ board }, pin) {
      const [route] = board.routes(pin, "adc");
      return route && { driver: "adc", config: { route: packed(pin, route) } };
    },
  },
  pwm: {
    pins: ["pin"],
    uses: ["pwm"],
    options: [],
    configure({ board, device }, pin) {
      const route = board.takeUnit(board.routes(pin, "pwm"), "pwm", pin, device);
      return route && { driver: "pwm", config: { route: packed(pin, route) } };
    },
  },
  i2c: {
    pins: ["scl", "sda"],
    uses: ["scl", "sda"],
    options: [],
    configure({ reader, board, device }, scl, sda) {
      const [clocks, data] = [board.routes(scl, "scl"), board.routes(sda, "sda")];
      const shared = clocks.filter(({ unit }) => data.some((route) => route.unit === unit));
      if (shared.length === 0) {
        const message = `${quote(scl.written.text)} and ${quote(sda.written.text)} belong to different I2C buses`;
        return reader.error(sda.written, "wrong-pin", message, "the pins SCL and SDA are a pair");
      }
      const route = board.takeUnit(shared, "i2c", scl, device);
      if (!route) return undefined;
      const config = { scl: packed(scl, route), sda: packed(sda, route) };
      return { driver: "i2c", config, unit: route.unit };
    },
  },
  camera: {
    pins: [],
    options: ["scene"],
    configure: (setup) => ({ driver: "camera", config: {}, scene: sceneOf(setup) ?? 1 }),
  },
  panel: { pins: [], options: [], configure: () => ({ driver: "panel", config: {} }) },
};

export const deviceKinds = Object.keys(kinds) as DeviceKind[];

export const pinSettingsOf = (kind: DeviceKind): string[] => kinds[kind].pins;

/** Its other settings, which all have defaults. */
export const optionsOf = (kind: DeviceKind): string[] => kinds[kind].options;
