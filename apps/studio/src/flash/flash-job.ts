// One board's flashing, from finding it to hearing its node announce the image.

import { messageOf } from "@ambience/basics";
import {
  type Board,
  FlashError,
  type FlashProgress,
  type FlashQuestion,
  flashBoard,
} from "@ambience/flasher";
import { idOf } from "@ambience/manifest-model";
import type { ImageSummary } from "@ambience/studio-api";
import { useProject } from "../project/project.ts";
import type { BoardImage } from "../run/builds.ts";
import { findPorts, releaseBoard } from "../run/serial/ports.ts";
import { fetchImage } from "../server.ts";
import { rememberImage } from "./flashed-interfaces.ts";
import { nodeWithBoard, platformOf, probedBoardOf, recordOf, remember } from "./known-boards.ts";
import { type Finding, findUsbDevice, inTurn } from "./usb-boards.ts";

export interface FlashState {
  /** From `writing` on, the board's old image is gone. `built` ends a job that wrote to no board. */
  stage: "preparing" | "asking" | "writing" | "flashed" | "built" | "failed";
  message: string;
  /** To be typed in a terminal. */
  command?: string;
  /** From 0 to 1, where it is known. */
  fraction?: number;
  image?: ImageSummary;
  /** While `asking`. */
  question?: { verb: string; answer(yes: boolean): void };
}

export interface FlashOrder {
  node: string;
  finding: Finding;
  image: Promise<BoardImage>;
  signal: AbortSignal;
  update(change: Partial<FlashState>): void;
  /** The board that was this other node's is about to be erased. */
  onTakenFrom(owner: string): void;
}

const incomplete = "The board has no working program until it is flashed again.";
const whileHidden =
  "This tab was hidden meanwhile. If the computer slept, keep it awake and retry.";
const byFile = "Download the HEX file and copy it to the board's drive.";
const phaseTitles = {
  connecting: "Checking the chip…",
  erasing: "Erasing…",
  writing: "Writing…",
  verifying: "Reading back…",
  starting: "Waiting for the node to announce its image…",
};

export function canFlash(node: string): boolean {
  return navigator.usb !== undefined && probedBoardOf(platformOf(node)) !== undefined;
}

/** Never rejects. */
export async function runFlashJob(order: FlashOrder): Promise<void> {
  const { node, finding, signal, update } = order;
  const board = canFlash(node) ? probedBoardOf(platformOf(node)) : undefined;
  // The build runs while the user chooses. Its result is of use even if choosing fails.
  const found = board && findUsbDevice(node, board, finding);
  found?.catch(() => {});
  try {
    const image = await order.image;
    rememberImage(node, image);
    update({ image, message: "Choose the board in the browser's list." });
    const device = await found;
    signal.throwIfAborted();
    if (!board || !device) return update({ stage: "built", message: whyNotWritten(order) });
    update({ message: phaseTitles.connecting });
    const bytes = new Uint8Array(await fetchImage(`${image.sha256}.bin`));
    await inTurn(device, () => write(order, device, board, bytes));
  } catch (error) {
    update({ stage: "failed", message: signal.aborted ? "Cancelled." : messageOf(error) });
  }
}

async function write(order: FlashOrder, device: USBDevice, board: Board, image: Uint8Array) {
  const { node, signal, update } = order;
  const own = { serial: device.serialNumber ?? "", nodeId: idOf(node) };
  let reached: FlashProgress["phase"] = "connecting";
  let wasHidden = document.hidden;
  const noteHiding = () => (wasHidden ||= document.hidden);
  const onProgress = ({ phase, done, total }: FlashProgress) => {
    if (phase === "connecting") return;
    if (reached === "connecting") {
      const owner = nodeWithBoard(own.serial) ?? node;
      releaseBoard(node);
      releaseBoard(owner);
      if (owner !== node) order.onTakenFrom(owner);
      // Should the page die now, the board must not be taken to hold an image.
      remember(node, { board: own });
    }
    reached = phase;
    const fraction = total > 0 ? done / total : undefined;
    update({ stage: "writing", message: phaseTitles[phase], fraction });
  };

  document.addEventListener("visibilitychange", noteHiding);
  try {
    const confirm = await consentFor(order, own.serial);
    const { holds } = await flashBoard(device, { board, image, signal, onProgress, confirm });
    remember(node, { board: { ...own, identity: holds?.identity } });
    const message = "Written and read back. The node has announced this image.";
    update({ stage: "flashed", message });
  } catch (error) {
    const known = error instanceof FlashError && !signal.aborted ? error : undefined;
    if (known?.kind === "silent" || known?.kind === "other-image") {
      const { identity } = await order.image;
      remember(node, { board: { ...own, identity, isSilent: true } });
    }
    const isLost = wasHidden && (known?.kind === "no-answer" || known?.kind === "unplugged");
    const lines = [
      known ? `${known.problem} ${known.advice}` : signal.aborted ? "Cancelled." : messageOf(error),
      isLost && whileHidden,
      !["connecting", "starting"].includes(reached) && incomplete,
    ];
    update({ stage: "failed", message: lines.filter(Boolean).join("\n"), command: known?.command });
  } finally {
    document.removeEventListener("visibilitychange", noteHiding);
    void findPorts();
  }
}

/** Asks at once if the board is remembered as another node, and later as the flasher needs. */
async function consentFor(order: FlashOrder, serial: string) {
  const { node } = order;
  const overwrite = (what: string) =>
    ask(order, "Overwrite", `This board ${what}. Make it ${node}?`);
  const owner = nodeWithBoard(serial);
  const isOthers = owner !== undefined && owner !== node;
  if (isOthers) await overwrite(`is ${owner}'s`);

  return async (question: FlashQuestion) => {
    if (question.kind === "locked") {
      const loss = "Unlocking it erases all that it holds, its storage too.";
      await ask(order, "Erase and unlock", `The board's chip is locked. ${loss}`);
    } else if (!isOthers) {
      const { nodeId } = question.holds;
      const { nodes } = useProject.getState().model.manifest;
      const other = nodes.find(({ name }) => idOf(name) === nodeId)?.name;
      const wasRenamed = owner === node && recordOf(node)?.board?.nodeId === nodeId;
      if (!wasRenamed) await overwrite(`runs ${other ?? "a node that this project does not have"}`);
    }
    return true;
  };
}

/** Rejects unless the user agrees. */
function ask({ signal, update }: FlashOrder, verb: string, message: string): Promise<void> {
  return new Promise((resolve, reject) => {
    const answer = (yes: boolean) => {
      signal.removeEventListener("abort", decline);
      update({ stage: "preparing", message: phaseTitles.connecting, question: undefined });
      if (yes) resolve();
      else reject(new Error("The board was left as it was."));
    };
    const decline = () => answer(false);
    signal.addEventListener("abort", decline);
    update({ stage: "asking", message, question: { verb, answer } });
    if (signal.aborted) decline();
  });
}

function whyNotWritten({ node, finding }: FlashOrder): string {
  const platform = platformOf(node);
  if (!probedBoardOf(platform)) {
    const advice = `The studio cannot write to the ${platform?.title} over USB. ${byFile}`;
    if (platform?.pinout?.chip !== "nrf52") return advice;
    // The drive of a recent nRF52840 DK is reported not to work.
    return `${advice} If that fails, run: nrfutil device program --firmware ${node}.hex`;
  }
  if (!navigator.usb) {
    return isSecureContext
      ? `This browser has no WebUSB; Chrome and Edge do. ${byFile}`
      : `WebUSB works only on localhost or over HTTPS, and this page is on neither. ${byFile}`;
  }
  if (finding !== "remembered") {
    return "No board was chosen. If the list was empty, try another cable: some carry only power.";
  }
  return recordOf(node)?.board
    ? "Its board is not plugged in. Plug it in and retry, or choose another."
    : "The studio does not know yet which board this is. Plug it in and choose it.";
}
