import type { MemoryMap, Platform, UartPins } from "@ambience/manifest-model";

export type BoardPlatform = Platform & { memory: MemoryMap };

/** How Renode emulates one family of chips. Peripherals go by their names in the description. */
export interface EmulatedChip {
  /** Renode's own description, in its folder `platforms/cpus`. */
  stock: string;
  /** Makes that into the board's. It must download nothing. */
  describe(stock: string, platform: BoardPlatform, xbee?: UartPins): string;
  /** Files in `board/models`, with peripherals of our own that the description names. */
  models: string[];
  consoleUart(platform: BoardPlatform): string;
  /** The UART that an XBee on these pins is on. */
  xbeeUart(pins: UartPins): string;
  radio?: string;
  /** Monitor commands, for once the machine is described and selected. */
  setUp?(platform: BoardPlatform): string[];
}

/** Throws unless every pattern is found. */
export function edited(description: string, edits: [RegExp, string][]): string {
  return edits.reduce((text, [pattern, replacement]) => {
    if (!pattern.test(text)) throw new Error(`This Renode's description has no ${pattern}.`);
    return text.replace(pattern, replacement);
  }, description);
}
