// A simulated board's peripherals, and the world at its pins. It knows nothing of services.

import { type MemoryMap, type Pinout, pinModes } from "@ambience/manifest-model";
import { Flash } from "../../host/flash.ts";
import type { Hardware, HardwareHost } from "../../host/hardware.ts";
import { I2cBus } from "./i2c-bus.ts";

const SUPPLY_VOLTS = 3.3;
const ADC_FULL_SCALE = 4095;
/** Nine clocks at 100 kHz. */
const I2C_BYTE_MICROS = 90;

/** How long the chip stands still, in microseconds: the data sheets' figures. */
const flashTimes: Record<Pinout["chip"], { word: number; erase: number }> = {
  nrf52: { word: 41, erase: 85_000 },
  stm32f7: { word: 16, erase: 2_000_000 },
};

export type Wave = { period_micros: number; high_micros: number };

export class Board implements Hardware {
  // These are outside the chip, or outlast its power.
  readonly appliedLevels = new Map<number, boolean>();
  /** A sensor that watches a scene gives a level while that stirs. */
  readonly sensors = new Map<number, () => boolean | undefined>();
  readonly volts = new Map<number, number>();
  celsius = 20;
  readonly #flash: Flash;
  readonly #buses = new Map<number, I2cBus>();

  readonly waves = new Map<number, Wave>();
  /** The display's picture and the LED's, as in kernel/library/matrix.hpp. */
  readonly layers = { display: 0, led: 0 };
  readonly #modes = new Map<number, number>();

  readonly #onOutput: () => void;

  constructor(chip: Pinout["chip"], memory: MemoryMap, onOutput: () => void) {
    this.#flash = new Flash(memory.storage, { times: flashTimes[chip] });
    this.#onOutput = onOutput;
  }

  bus(unit: number): I2cBus {
    const bus = this.#buses.get(unit) ?? new I2cBus();
    this.#buses.set(unit, bus);
    return bus;
  }

  /** Nothing unless the pin is an output. */
  drivenLevel(pin: number): boolean | undefined {
    const mode = this.#modes.get(pin);
    return mode === pinModes.high || mode === pinModes.low ? mode === pinModes.high : undefined;
  }

  /** What the world puts on the pin, if anything. */
  outsideLevel(pin: number): boolean | undefined {
    return this.sensors.get(pin)?.() ?? this.appliedLevels.get(pin);
  }

  reset(): void {
    this.#modes.clear();
    this.waves.clear();
    Object.assign(this.layers, { display: 0, led: 0 });
    this.#onOutput();
  }

  imports({ memory, spend }: HardwareHost) {
    return {
      set_pin: (pin: number, mode: number) => {
        this.#modes.set(pin, mode);
        this.#onOutput();
      },
      read_pin: (pin: number) =>
        this.drivenLevel(pin) ?? this.outsideLevel(pin) ?? this.#modes.get(pin) === pinModes.up,
      read_adc: (pin: number) => {
        const share = (this.volts.get(pin) ?? 0) / SUPPLY_VOLTS;
        return Math.round(Math.max(0, Math.min(share, 1)) * ADC_FULL_SCALE);
      },
      read_millicelsius: () => Math.round(this.celsius * 1000),
      set_pwm: (pin: number, period_micros: number, high_micros: number) => {
        this.waves.set(pin, { period_micros, high_micros });
        this.#onOutput();
      },
      transfer_i2c: (unit: number, address: number, ...parts: [number, number, number, number]) => {
        const [out, into] = [memory.range(parts[0], parts[1]), memory.range(parts[2], parts[3])];
        if (!out || !into) return false;
        const isAnswered = this.bus(unit).transfer(address, out, into);
        spend(I2C_BYTE_MICROS * (1 + (isAnswered ? out.length + into.length : 0)));
        this.#onOutput();
        return isAnswered;
      },
      ...this.#flash.imports({ memory, spend }),
      show_matrix: (layer: number, picture: number) => {
        this.layers[layer === 0 ? "display" : "led"] = picture;
        this.#onOutput();
      },
    };
  }
}
