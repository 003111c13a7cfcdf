// The keys, the wheel and the drag that move the timeline.

import { clamp } from "@ambience/basics";
import type { Recorded } from "@ambience/wasm-node";
import type { KeyboardEvent } from "react";
import { useRun } from "../../run/state.ts";
import { nameWidth } from "./Lanes.tsx";
import { frameTrace, goBackTo, pan, selectNeighbour, selectRecord, show, zoom } from "./state.ts";

export const zoomStep = 2;
const dragThreshold = 4;

export const keyHelp =
  "Left and right select, and with Shift they pan. Plus and minus zoom. Home shows all, and End the latest.";

export function onTimelineKey(event: KeyboardEvent, selected: Recorded | undefined): void {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  const move = (by: 1 | -1) => (event.shiftKey ? pan(by / 4) : selectNeighbour(by));
  const isSimulated = useRun.getState().mode === "simulate";
  const actions: Record<string, (() => unknown) | false | undefined> = {
    ArrowLeft: () => move(-1),
    ArrowRight: () => move(1),
    "+": () => zoom(zoomStep),
    "=": () => zoom(zoomStep),
    "-": () => zoom(1 / zoomStep),
    Home: () => show("all"),
    End: () => show("latest"),
    Escape: selected && (() => selectRecord(undefined)),
    Enter: selected && (() => frameTrace(selected.id)),
    g: selected && isSimulated && (() => goBackTo(selected.start)),
  };
  const action = actions[event.key];
  if (!action) return;
  event.preventDefault();
  event.stopPropagation();
  action();
}

/** Not through React, whose wheel listeners cannot keep the browser from zooming the page. */
export function listenForGestures(element: HTMLElement, signal: AbortSignal): void {
  const pixels = () => element.clientWidth - nameWidth;
  const onWheel = (event: WheelEvent) => {
    const { deltaX, deltaY, clientX } = event;
    const sideways = event.shiftKey ? deltaX + deltaY : deltaX;
    if (event.ctrlKey || event.metaKey) {
      const anchor = (clientX - element.getBoundingClientRect().left - nameWidth) / pixels();
      zoom(Math.exp(-clamp(deltaY, -50, 50) / 100), anchor);
    } else if (event.shiftKey || Math.abs(deltaX) > Math.abs(deltaY)) pan(sideways / pixels());
    else return;
    event.preventDefault();
  };

  let lastX: number | undefined;
  const onMove = ({ clientX, pointerId, buttons }: PointerEvent) => {
    if (buttons !== 1) lastX = undefined;
    if (lastX === undefined) return;
    if (!element.hasPointerCapture(pointerId)) {
      if (Math.abs(clientX - lastX) < dragThreshold) return;
      // It also keeps the click that ends the drag from the bar on which that began.
      element.setPointerCapture(pointerId);
    }
    pan((lastX - clientX) / pixels());
    lastX = clientX;
  };
  const onDown = ({ clientX }: PointerEvent) => {
    lastX = clientX;
  };
  element.addEventListener("wheel", onWheel, { signal, passive: false });
  element.addEventListener("pointerdown", onDown, { signal });
  element.addEventListener("pointermove", onMove, { signal });
}
