// One node's pins, timers and buses, and who has taken each.

import { boards } from "../boards/index.ts";
import type { Pinout } from "../hardware/types.ts";
import type { DevicePin, PlannedNode } from "../plan/types.ts";
import type { Reader } from "../yaml/reader.ts";
import { quote } from "../yaml/report.ts";
import type { Scalar } from "../yaml/tree.ts";
import { type Chip, chips, type PinUse, pinNumber, type Route } from "./chips.ts";
import { likelyPin, resolvePin, usablePins } from "./pin-names.ts";

export interface TakenPin extends DevicePin {
  written: Scalar;
}

const useNames: Record<PinUse, string> = {
  adc: "an analog input",
  pwm: "a PWM output",
  scl: "I2C's SCL",
  sda: "I2C's SDA",
};

const display = "the display";

export class BoardPins {
  readonly #reader: Reader;
  readonly #node: PlannedNode;
  readonly #pinout: Pinout;
  readonly #chip: Chip;
  /** Those that a device may use, by the chip's names. */
  readonly #usable: string[];
  /** By the chip's name for a pin, a timer or a bus. */
  readonly #holders: Map<string, string>;

  constructor(reader: Reader, node: PlannedNode, pinout: Pinout) {
    this.#reader = reader;
    this.#node = node;
    this.#pinout = pinout;
    this.#chip = chips[pinout.chip];
    this.#usable = usablePins(pinout);
    this.#holders = new Map(Object.entries(pinout.unusable));
  }

  hold(pins: string[], holder: string): void {
    for (const pin of pins) this.#holders.set(pin, holder);
  }

  holdUart(pins: { tx: number; rx: number } | undefined, holder: string): void {
    if (pins) this.hold([pins.tx, pins.rx].map(this.#chip.nameOf), holder);
  }

  /** `use` is left out where any pin will do. */
  take(written: Scalar, taker: string, use?: PinUse): TakenPin | undefined {
    const name = resolvePin(this.#pinout, written.text);
    const holder = name && this.#holders.get(name);
    if (name && holder) {
      const message = `pin ${this.#describe(name)} of ${quote(this.#node.name)} is used by ${holder}`;
      return this.#reader.error(written, "pin-taken", message, this.#freePins(use));
    }
    const number = name && this.#usable.includes(name) ? pinNumber(name) : undefined;
    if (name === undefined || number === undefined) {
      const message = `the ${this.#node.platform.title} has no pin ${quote(written.text)} for devices`;
      const likely = likelyPin(this.#pinout, written.text);
      const hint = likely ? `did you mean '${likely}'?` : this.#freePins(use);
      return this.#reader.error(written, "unknown-pin", message, hint);
    }
    if (use && this.#chip.routes(name, use).length === 0) {
      const message = `pin ${this.#describe(name)} cannot be ${useNames[use]}`;
      return this.#reader.error(written, "wrong-pin", message, this.#freePins(use));
    }
    if (this.#isDriven(name)) {
      const message = `the board's Ethernet PHY drives pin ${this.#describe(name)}, even with no network`;
      const hint = `disconnect it on the board, or take another; ${this.#freePins(use)}`;
      this.#reader.warning(written, "driven-pin", message, hint);
    }
    this.#holders.set(name, taker);
    return { name, number, written };
  }

  /** Its rows, then its columns. The display and its LED share them. */
  takeMatrix(at: Scalar): number[] | undefined {
    const { matrix } = this.#pinout;
    if (!matrix) {
      const message = `the ${this.#node.platform.title} has no display`;
      const others = boards.filter(({ pinout }) => pinout?.matrix).map(({ name }) => name);
      return this.#reader.error(at, "no-display", message, `only a ${others.join(" or ")} has one`);
    }
    const pins = [...matrix.rows, ...matrix.columns];
    const taken = pins.find((pin) => (this.#holders.get(pin) ?? display) !== display);
    if (taken) {
      const message = `${quote(at.text)} needs pin ${this.#describe(taken)}, which is used by ${this.#holders.get(taken)}`;
      return this.#reader.error(at, "pin-taken", message, "give that another pin");
    }
    this.hold(pins, display);
    return pins.flatMap((pin) => pinNumber(pin) ?? []);
  }

  routes(pin: TakenPin, use: PinUse): Route[] {
    return this.#chip.routes(pin.name, use);
  }

  /** The first of `routes` whose timer or bus is free. */
  takeUnit(routes: Route[], kind: "pwm" | "i2c", pin: TakenPin, device: string) {
    const nameOf = ({ unit }: Route) => `${this.#chip.units[kind]}${unit}`;
    const free = routes.find((route) => !this.#holders.has(nameOf(route)));
    if (free) {
      this.#holders.set(nameOf(free), quote(device));
      return free;
    }
    const holders = routes.map((route) => this.#holders.get(nameOf(route))).join(", ");
    if (routes.length > 1) {
      const what = kind === "pwm" ? "PWM outputs" : "I2C buses";
      const message = `the ${this.#node.platform.title} has only ${routes.length} ${what}`;
      return this.#reader.error(pin.written, "too-many", message, `they are ${holders}`);
    }
    const message = `pin ${this.#describe(pin.name)} needs ${routes.map(nameOf)}, which is used by ${holders}`;
    const hint = this.#freePins(kind === "pwm" ? kind : "scl");
    return this.#reader.error(pin.written, "too-many", message, hint);
  }

  #isDriven(pin: string): boolean {
    return this.#pinout.alwaysDriven?.includes(pin) ?? false;
  }

  #labelOf(pin: string): string | undefined {
    return Object.entries(this.#pinout.labels).find(([, each]) => each === pin)?.[0];
  }

  #describe(pin: string): string {
    const label = this.#labelOf(pin);
    return label ? `${label} (${pin})` : pin;
  }

  #freePins(use?: PinUse): string {
    const units = use === "pwm" ? this.#chip.units.pwm : this.#chip.units.i2c;
    const isFree = ({ unit }: Route) => use === "adc" || !this.#holders.has(`${units}${unit}`);
    const free = this.#usable
      .filter((pin) => !this.#holders.has(pin) && !this.#isDriven(pin))
      .filter((pin) => !use || this.#chip.routes(pin, use).some(isFree))
      .map((pin) => this.#labelOf(pin) ?? pin);
    if (free.length === 0) return "no pin that would do is free";
    return `free for that: ${free.slice(0, 12).join(", ")}${free.length > 12 ? ", ..." : ""}`;
  }
}
