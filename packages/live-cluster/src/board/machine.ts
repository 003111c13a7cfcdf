// What Renode is told to make one board.

import { readFile } from "node:fs/promises";
import { join } from "node:path";
import type { Platform } from "@ambience/manifest-model";
import type { BoardPlatform, EmulatedChip } from "./chips/chip.ts";
import { nrf52 } from "./chips/nrf52.ts";
import { stm32f7 } from "./chips/stm32f7.ts";
import { stackingFaults } from "./stacking-faults.ts";

const chips: Record<string, EmulatedChip> = { nrf52, stm32f7 };

export interface MachineOptions {
  platform: Platform;
  /** An ELF file's bytes, or else the contents of flash from its first address. */
  image: Uint8Array;
  /** Puts the UART on these pins on the line `xbee`. */
  xbee?: { tx: number; rx: number } | undefined;
  /** Boards that name the same network hear each other's radios. */
  radio?: string | undefined;
  /** Further hardware of this board. */
  extras?: Extra[];
}

export interface Extra {
  /** As `EmulatedChip.models`. */
  models: string[];
  /** Added to the board's description. */
  description: string;
}

export class Machine {
  readonly name: string;
  readonly chip: EmulatedChip;
  readonly radio: string | undefined;
  /** `line` is for `EmulatedBoard.line`. `pty` names a link in Renode's folder. */
  readonly lines: { line: string; uart: string; pty: string }[];
  readonly #platform: BoardPlatform;
  readonly #image: Uint8Array;
  readonly #xbee: MachineOptions["xbee"];
  readonly #extras: Extra[];

  /** Throws if the board cannot be emulated. */
  constructor(name: string, { platform, image, xbee, radio, extras = [] }: MachineOptions) {
    const { port, memory } = platform;
    const chip = port.cpu === "cortex-m4" ? chips[port.chip] : undefined;
    if (!chip || !memory) throw new Error(`There is no emulator for ${platform.title}.`);
    if (!isElf(image) && image.length > memory.flashSize) {
      throw new Error(`${image.length} bytes do not fit the flash of ${platform.title}.`);
    }
    this.name = name;
    this.chip = chip;
    this.radio = radio;
    this.#platform = { ...platform, memory };
    this.#image = image;
    this.#xbee = xbee;
    this.#extras = [stackingFaults, ...extras];
    const uarts = {
      console: chip.consoleUart(this.#platform),
      ...(xbee && { xbee: chip.xbeeUart(xbee) }),
    };
    this.lines = Object.entries(uarts).map(([line, uart]) => ({
      line,
      uart,
      pty: `${name}_${line}`,
    }));
  }

  get models(): string[] {
    return [this.chip, ...this.#extras].flatMap(({ models }) => models);
  }

  /** By name, the files that `commands` reads. */
  async files(renodeDirectory: string): Promise<[string, string | Uint8Array][]> {
    const stock = await readFile(join(renodeDirectory, "platforms/cpus", this.chip.stock), "utf8");
    const own = this.chip.describe(stock, this.#platform, this.#xbee);
    const additions = this.#extras.map(({ description }) => description);
    return [
      [`${this.name}.repl`, [own, ...additions].join("\n")],
      [`${this.name}.image`, this.#image],
    ];
  }

  get commands(): string[] {
    const { name } = this;
    const { flashStart } = this.#platform.memory;
    return [
      `mach create "${name}"`,
      `machine LoadPlatformDescription "${name}.repl"`,
      ...(this.chip.setUp?.(this.#platform) ?? []),
      ...this.lines.map(({ uart, pty }) => `emulation CreateLine ${uart} "${pty}"`),
      isElf(this.#image)
        ? `sysbus LoadELF "${name}.image"`
        : `sysbus LoadBinary "${name}.image" ${flashStart}`,
      // Start as the chip does, from the vector table, whatever an ELF says its entry is.
      'macro reset """',
      `sysbus.cpu VectorTableOffset ${flashStart}`,
      "emulation SeedAfresh",
      '"""',
      "machine Reset",
    ];
  }
}

function isElf(image: Uint8Array): boolean {
  return Buffer.from(image.subarray(0, 4)).toString("latin1") === "\x7fELF";
}
