import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import type { Duplex } from "node:stream";
import { unlessAborted } from "@ambience/basics";
import { idOf } from "@ambience/manifest-model";
import { ensureRenode } from "@ambience/toolchain";
import { openTerminal, terminalStream } from "../wires/serial-device.ts";
import { Machine, type MachineOptions } from "./machine.ts";
import { loadModels } from "./models.ts";
import { Renode } from "./renode.ts";

interface StartOptions {
  /** Hears of Renode being installed, on first use. */
  onProgress?: (message: string) => void;
  /** Gives up starting. */
  signal?: AbortSignal;
}

export type BoardOptions = MachineOptions & StartOptions;

const radioRange = 10;

/** These add `CreateLine`, `SeedAfresh` and `KeepToWallClock` to the monitor. */
const ownCommands = ["Lines.cs", "Seed.cs", "WallClock.cs"];

const timekeeping = [
  // Renode's threads meet once a quantum. At the default 0.1 ms, a busy machine slows it so much
  // that other nodes' calls to the board time out.
  'emulation SetGlobalQuantum "0.002"',
  // WallClock.cs does the waiting instead.
  "emulation SetGlobalAdvanceImmediately true",
  "emulation KeepToWallClock",
];

/** A board in Renode, with its UARTs on ptys. */
export class EmulatedBoard {
  readonly #renode: Renode;
  readonly #machine: Machine;
  readonly #place: number;
  readonly #lines = new Map<string, Duplex>();

  private constructor(renode: Renode, machine: Machine, place: number) {
    this.#renode = renode;
    this.#machine = machine;
    this.#place = place;
  }

  static async start(options: BoardOptions): Promise<EmulatedBoard> {
    const [board] = await EmulatedBoard.startTogether([options], options);
    return board as EmulatedBoard;
  }

  /** In one Renode, and so with one clock. They end together too. */
  static async startTogether(
    options: MachineOptions[],
    { onProgress, signal }: StartOptions = {},
  ): Promise<EmulatedBoard[]> {
    const machines = options.map((each, index) => new Machine(`board${index}`, each));
    if (process.platform === "win32") throw new Error("An emulated board needs a pty: use WSL.");
    const installation = await unlessAborted(ensureRenode({ onProgress }), signal);
    signal?.throwIfAborted();

    const renode = new Renode(installation);
    const boards = machines.map((machine, place) => new EmulatedBoard(renode, machine, place));
    const giveUp = () => renode.stop();
    signal?.addEventListener("abort", giveUp);
    try {
      const models = [...ownCommands, ...machines.flatMap((machine) => machine.models)];
      await loadModels(renode, installation.directory, models);
      await renode.run(createAirs(machines));
      for (const board of boards) await board.#create(installation.directory);
      await renode.run([...timekeeping, "start"]);
      return boards;
    } catch (error) {
      await Promise.all(boards.map((board) => board.stop()));
      signal?.throwIfAborted();
      throw error;
    } finally {
      signal?.removeEventListener("abort", giveUp);
    }
  }

  /** The console. Holds all that the board has sent since it started, until read. */
  get uart(): Duplex {
    return this.line("console");
  }

  line(name: string): Duplex {
    const line = this.#lines.get(name);
    if (!line) throw new Error(`The emulated board has no line '${name}'.`);
    return line;
  }

  /** Resolves once the emulator is gone, whether it was stopped or it died. */
  get ended(): Promise<void> {
    return this.#renode.ended;
  }

  /** Gives commands to Renode's monitor, with this board selected. Resolves to what it printed. */
  monitor(...commands: string[]): Promise<string> {
    return this.#renode.run([`mach set "${this.#machine.name}"`, ...commands]);
  }

  /** Presses the reset button. The lines stay open. */
  async reset(): Promise<void> {
    await this.monitor("machine Reset");
  }

  /** Carries the board out of every other radio's range, or back. */
  async setRadioCut(isCut: boolean): Promise<void> {
    const { radio, chip } = this.#machine;
    const distance = isCut ? (this.#place + 1) * 2 * radioRange : 0;
    if (radio) await this.monitor(`${airOf(radio)} SetPosition ${chip.radio} ${distance} 0 0`);
  }

  stop(): Promise<void> {
    for (const line of this.#lines.values()) line.destroy();
    return this.#renode.stop();
  }

  async #create(renodeDirectory: string): Promise<void> {
    const path = (name: string) => join(this.#renode.folder, name);
    for (const [name, contents] of await this.#machine.files(renodeDirectory)) {
      await writeFile(path(name), contents, { mode: 0o600 });
    }
    const { commands, radio, chip } = this.#machine;
    const tuneIn = radio ? [`connector Connect ${chip.radio} ${airOf(radio)}`] : [];
    await this.#renode.run([...commands, ...tuneIn]);
    // Renode has made the ptys raw already.
    for (const { line, pty } of this.#machine.lines) {
      this.#lines.set(line, terminalStream(openTerminal(path(pty))));
    }
  }
}

function airOf(network: string): string {
  return `air${idOf(network)}`;
}

function createAirs(machines: Machine[]): string[] {
  const airs = new Set(machines.flatMap(({ radio }) => (radio ? [airOf(radio)] : [])));
  return [...airs].flatMap((air) => [
    `emulation CreateBLEMedium "${air}"`,
    `${air} SetRangeWirelessFunction ${radioRange}`,
  ]);
}
