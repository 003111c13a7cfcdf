import { decodeMessage } from "@ambience/lidl-lang";
import { interfaceOf, type Picture } from "@ambience/manifest-model";
import type { DeviceState, Hardware, HardwareHost } from "./hardware.ts";

/** `ambience::panel_contents`. */
export type PanelContents = {
  values: { label: string; text: string }[];
  series: { label: string; points: number[] }[];
  buttons: string[];
};

const message = interfaceOf("panel")
  .procedures.filter(({ name }) => name === "contents")
  .map(({ name, result }) => ({ name, type: result }));

/** Holds what a tab's panel last drew, simulated or live. kernel/library/panel does the rest. */
export class PanelScreen implements Hardware {
  readonly kind = "panel";
  #drawn: Uint8Array | undefined;
  #picture: Picture | undefined;

  state(): DeviceState {
    const output = this.#drawn && decodeMessage(message, this.#drawn).contents;
    return { output, picture: this.#picture };
  }

  imports({ memory }: HardwareHost) {
    return {
      draw_panel: (contents: number, size: number) => {
        this.#drawn = memory.range(contents, size)?.slice();
      },
      draw_panel_picture: (width: number, from: number, size: number) => {
        const pixels = size > 0 ? memory.range(from, size)?.slice() : undefined;
        this.#picture = pixels && { width, height: size / width, pixels };
      },
    };
  }

  reset(): void {
    this.#drawn = this.#picture = undefined;
  }
}
