// Whether a board holds the image that the project's text now gives. Identities are compared, so
// an edit that changes no byte of a board's image, or that is undone, does not outdate it.

import { delay } from "@ambience/basics";
import { inspectBoard } from "@ambience/flasher";
import { hasErrors } from "@ambience/lidl-lang";
import { create, useStore } from "zustand";
import { useProject } from "../project/project.ts";
import { buildForBoards } from "../run/builds.ts";
import { portOf, usePorts } from "../run/serial/ports.ts";
import { useRun } from "../run/state.ts";
import {
  boardMemory,
  boardNodes,
  nodeWithBoard,
  platformOf,
  probedBoardOf,
  recordOf,
  remember,
} from "./known-boards.ts";
import { inTurn } from "./usb-boards.ts";

const flashable = ["out of date", "no image", "not started"] as const;
export type Freshness = (typeof flashable)[number] | "up to date" | "checking" | "not checked";

/** A check waits this long after an edit, for the next one. */
const settlingMillis = 400;

/** By node. One with no known board has none. */
const useVerdicts = create<Record<string, Freshness>>(() => ({}));
let check: { isOver: boolean; cancel: AbortController } | undefined;

export function useFreshnessOf(node: string): Freshness | undefined {
  return useStore(useVerdicts, (all) => (Object.hasOwn(all, node) ? all[node] : undefined));
}

export function useOutdatedCount(): number {
  const needsFlashing = (each: Freshness) => flashable.some((it) => it === each);
  return useVerdicts((all) => Object.values(all).filter(needsFlashing).length);
}

/** What a connected board says of itself counts for more than what was last written. */
export function heldBy(node: string): { identity?: string; isSilent?: boolean } | undefined {
  const port = portOf({ node });
  return port?.phase === "connected" ? port : recordOf(node)?.board;
}

function judge(node: string, canCheck: boolean): Freshness {
  const { identity, isSilent } = heldBy(node) ?? {};
  const wanted = useRun.getState().boardImages.get(node)?.identity;
  if (identity === undefined) return "no image";
  if (wanted === undefined) return canCheck ? "checking" : "not checked";
  if (identity !== wanted) return "out of date";
  return isSilent ? "not started" : "up to date";
}

/** The simulator's images are wasm, so the real ones are built after them. */
function update(): void {
  const { build, boardImages } = useRun.getState();
  const known = boardNodes().filter(heldBy);
  const canBuild =
    build.phase !== "stopped" && !hasErrors(useProject.getState().project.diagnostics);
  const unbuilt = known.filter((node) => !boardImages.has(node));
  if (canBuild && build.phase !== "building" && unbuilt.length > 0 && !check) {
    void runCheck(unbuilt);
  }

  const canCheck = canBuild && !check?.isOver;
  const verdicts = Object.fromEntries(known.map((node) => [node, judge(node, canCheck)]));
  if (JSON.stringify(verdicts) !== JSON.stringify(useVerdicts.getState())) {
    useVerdicts.setState(verdicts, true);
  }
}

/** One that fails stays as `check`, so that it is not tried again until something changes. */
async function runCheck(nodes: string[]): Promise<void> {
  const mine = { isOver: false, cancel: new AbortController() };
  const { signal } = mine.cancel;
  check = mine;
  try {
    await delay(settlingMillis);
    signal.throwIfAborted();
    await buildForBoards(nodes, signal);
    if (check === mine) check = undefined;
  } catch {
    mine.isOver = true;
  }
  update();
}

function forgetCheck(): void {
  check?.cancel.abort();
  check = undefined;
}

/** A remembered board may have been flashed by something else since. */
async function inspect(device: USBDevice): Promise<void> {
  const node = nodeWithBoard(device.serialNumber);
  const board = node && probedBoardOf(platformOf(node));
  if (!node || !board) return;
  await inTurn(device, async () => {
    const { serial, holds } = await inspectBoard(device, board);
    const known = recordOf(node)?.board;
    const held = { identity: holds?.identity, isSilent: holds && !holds.running };
    if (known?.serial === serial) remember(node, { board: { ...known, ...held } });
    // One that is busy or locked tells nothing new. Flash says why.
  }).catch(() => {});
}

export function keepCheckingBoards(): void {
  useProject.subscribe(({ sources }, before) => {
    if (sources !== before.sources) forgetCheck();
    update();
  });
  useRun.subscribe(({ build, boardImages }, before) => {
    if (build.phase === "building") forgetCheck();
    if (build.phase !== before.build.phase || boardImages !== before.boardImages) update();
  });
  usePorts.subscribe(update);
  boardMemory.store.subscribe(update);
  update();

  navigator.usb?.addEventListener("connect", ({ device }) => inspect(device));
  navigator.usb?.getDevices().then(
    (devices) => devices.map(inspect),
    () => {},
  );
}
