// One press of Flash, from choosing a board to a verified image.

import { type FlashRequest, flashDaplink, requestDaplink } from "@ambience/flasher";
import type { Platform } from "@ambience/manifest-model";
import type { ImageSummary } from "@ambience/studio-api";
import { fetchImage } from "../server.ts";

export type BuildImage = (
  signal: AbortSignal,
  onProgress: (message: string) => void,
) => Promise<ImageSummary>;

export interface FlashState {
  /** `built` ends a job that wrote to no board. */
  stage: "preparing" | "writing" | "verifying" | "flashed" | "built" | "failed";
  message: string;
  /** From 0 to 1, where it is known. */
  fraction?: number;
  image?: ImageSummary;
}

type Board = FlashRequest["board"];

const INCOMPLETE = "The board may have no working program until it is flashed again.";

/** Absent where a downloaded file is the only way. */
export function flashableBoard({ title, port, memory }: Platform): Board | undefined {
  if (port?.cpu !== "cortex-m4" || port.probe === undefined || memory === undefined) return;
  const { flashStart, flashSize } = memory;
  return { title, idPrefixes: port.probe.boardIdPrefixes, flashStart, flashSize };
}

export function isTouchingBoard({ stage }: FlashState): boolean {
  return stage === "writing" || stage === "verifying";
}

/** Must start inside a click, since only then does the browser show its chooser. Never rejects. */
export async function runFlashJob(
  platform: Platform,
  build: BuildImage,
  signal: AbortSignal,
  onState: (state: FlashState) => void,
): Promise<void> {
  let state: FlashState = { stage: "preparing", message: "Building…" };
  const update = (change: Partial<FlashState>) => {
    state = { ...state, ...change };
    onState(state);
  };
  update({});
  const board = flashableBoard(platform);
  // The build runs while the user chooses. Its result is of use even if choosing fails.
  const chosen = board && navigator.usb ? requestDaplink(navigator.usb) : undefined;
  chosen?.catch(() => {});
  try {
    const image = await build(signal, (message) => update({ message }));
    update({ image, message: "Choose the board in the browser's list." });
    const device = await chosen;
    if (board === undefined || !device) {
      return update({ stage: "built", message: whyNotWritten(platform) });
    }
    update({ message: "Connecting…" });
    await flashDaplink(device, {
      image: new Uint8Array(await fetchImage(`${image.sha256}.bin`)),
      board,
      signal,
      onProgress: ({ phase, done, total }) => {
        // A render for each packet would slow the transfer.
        const fraction = Math.floor((100 * done) / total) / 100;
        if (phase === state.stage && fraction === state.fraction) return;
        update({
          stage: phase,
          fraction,
          message: phase === "writing" ? "Writing…" : "Verifying…",
        });
      },
    });
    update({
      stage: "flashed",
      message: `Written and verified. The ${board.title} has restarted.`,
    });
  } catch (error) {
    const reason = signal.aborted ? "Cancelled." : messageOf(error);
    update({
      stage: "failed",
      message: isTouchingBoard(state) ? `${reason}\n${INCOMPLETE}` : reason,
    });
  }
}

function whyNotWritten(platform: Platform): string {
  const byFile = "Download the HEX file and copy it to the board's drive.";
  if (flashableBoard(platform) === undefined) {
    return `The studio cannot write to the ${platform.title} over USB. ${byFile}`;
  }
  if (navigator.usb)
    return "No board was chosen. Plug one in with a data cable and retry, or download a file.";
  return isSecureContext
    ? `This browser has no WebUSB; Chrome and Edge do. ${byFile}`
    : `WebUSB works only on localhost or over HTTPS, and this page is on neither. ${byFile}`;
}

function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
