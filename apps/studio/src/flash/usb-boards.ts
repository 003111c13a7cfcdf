// The page's use of WebUSB: finding a node's board, and taking turns at it.

import { Turns } from "@ambience/basics";
import { type Board, isProbeOf, requestProbe } from "@ambience/flasher";
import { recordOf } from "./known-boards.ts";

const turns = new WeakMap<USBDevice, Turns>();

/** A probe serves one job at a time. */
export function inTurn<T>(device: USBDevice, job: () => Promise<T>): Promise<T> {
  const own = turns.get(device) ?? new Turns();
  turns.set(device, own);
  return own.take(job);
}

/** The board that was last flashed as the node, if it is plugged in and still permitted. */
async function rememberedDevice(node: string, board: Board): Promise<USBDevice | undefined> {
  const serial = recordOf(node)?.board?.serial;
  if (serial === undefined) return undefined;
  const permitted = await navigator.usb.getDevices();
  return permitted.find((device) => device.serialNumber === serial && isProbeOf(board, device));
}

/** `ask` must start inside a click, since only then does the browser show its chooser. */
export type Finding = "remembered" | "remembered-or-ask" | "ask";

export async function findUsbDevice(node: string, board: Board, finding: Finding) {
  const known = finding === "ask" ? undefined : await rememberedDevice(node, board);
  if (known || finding === "remembered") return known;
  return (await requestProbe(navigator.usb, board)) ?? undefined;
}
