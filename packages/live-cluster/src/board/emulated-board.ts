import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import type { Duplex } from "node:stream";
import type { Platform } from "@ambience/manifest-model";
import { ensureRenode } from "@ambience/toolchain";
import { unlessAborted } from "../waiting.ts";
import { openTerminal, terminalStream } from "../wires/serial-device.ts";
import { Renode } from "./renode.ts";

type Memory = NonNullable<Platform["memory"]>;

export interface BoardOptions {
  platform: Platform;
  /** An ELF file's bytes, or else the contents of flash from its first address. */
  image: Uint8Array;
  /** Hears of Renode being installed, on first use. */
  onProgress?: (message: string) => void;
  /** Gives up starting. */
  signal?: AbortSignal;
}

/** An nRF52 board in Renode, with its console UART on a pty. */
export class EmulatedBoard {
  /** Holds all that the board has sent since it started, until read. */
  readonly uart: Duplex;
  readonly #renode: Renode;

  private constructor(renode: Renode, uart: Duplex) {
    this.#renode = renode;
    this.uart = uart;
  }

  static async start({
    platform,
    image,
    onProgress,
    signal,
  }: BoardOptions): Promise<EmulatedBoard> {
    const { port, memory } = platform;
    if (port?.cpu !== "cortex-m4" || memory === undefined) {
      throw new Error(`There is no emulator for ${platform.title}.`);
    }
    if (process.platform === "win32") throw new Error("An emulated board needs a pty: use WSL.");
    const isElf = Buffer.from(image.subarray(0, 4)).toString("latin1") === "\x7fELF";
    if (!isElf && image.length > memory.flashSize) {
      throw new Error(`${image.length} bytes do not fit the flash of ${platform.title}.`);
    }
    const installation = await unlessAborted(ensureRenode({ onProgress }), signal);
    const stock = await readFile(join(installation.directory, "platforms/cpus/nrf52840.repl"));
    signal?.throwIfAborted();

    const renode = new Renode(installation);
    const giveUp = () => renode.stop();
    signal?.addEventListener("abort", giveUp);
    const path = (name: string) => join(renode.folder, name);
    let uart: Duplex | undefined;
    try {
      await writeFile(path("board.repl"), cutToBoard(stock.toString(), memory));
      await writeFile(path("image"), image);
      await renode.run([
        "mach create",
        'machine LoadPlatformDescription "board.repl"',
        'emulation CreateUartPtyTerminal "console" "uart"',
        "connector Connect sysbus.uart0 console",
        // Renode's UARTE writes past its buffer if input comes between a driver's clearing of ENDRX
        // and its STARTRX, where the chip would wait. So every such clearing first rewinds it.
        'sysbus SetHookBeforePeripheralWrite sysbus.uart0 "self.WriteDoubleWord(0, 1)" <0x110 4>',
        // Its threads meet once a quantum. At the default 0.1 ms, a busy machine slows it so much
        // that other nodes' calls to the board time out.
        'emulation SetGlobalQuantum "0.002"',
        isElf ? 'sysbus LoadELF "image"' : `sysbus LoadBinary "image" ${memory.flashStart}`,
        // Start as the chip does, from the vector table, whatever an ELF says its entry is.
        'macro reset """',
        `sysbus.cpu VectorTableOffset ${memory.flashStart}`,
        // Otherwise the chip's random numbers, and so the node's epoch, repeat after a reset.
        'python "import System; emulationManager.CurrentEmulation.SetSeed(System.Random().Next())"',
        '"""',
        "machine Reset",
      ]);
      // Renode has made the pty raw already.
      uart = terminalStream(openTerminal(path("uart")));
      await renode.run(["start"]);
      return new EmulatedBoard(renode, uart);
    } catch (error) {
      uart?.destroy();
      await renode.stop();
      signal?.throwIfAborted();
      throw error;
    } finally {
      signal?.removeEventListener("abort", giveUp);
    }
  }

  /** Resolves once the emulator is gone, whether it was stopped or it died. */
  get ended(): Promise<void> {
    return this.#renode.ended;
  }

  /** Presses the reset button. `uart` stays open. */
  reset(): Promise<void> {
    return this.#renode.run(["machine Reset"]);
  }

  stop(): Promise<void> {
    this.uart.destroy();
    return this.#renode.stop();
  }
}

/** Renode's nRF52840, with the board's memory, and without the register names that it downloads. */
function cutToBoard(description: string, { flashSize, ramSize }: Memory): string {
  const edits: [RegExp, string][] = [
    [/^(flash: .*\n\s+size: )\w+/m, `$10x${flashSize.toString(16)}`],
    [/^(ram: .*\n\s+size: )\w+/m, `$10x${ramSize.toString(16)}`],
    [/^ *ApplySVD .*\n/m, ""],
  ];
  return edits.reduce((text, [pattern, replacement]) => {
    if (!pattern.test(text)) throw new Error("This Renode describes the nRF52840 in another way.");
    return text.replace(pattern, replacement);
  }, description);
}
