// The stretch of time that the timeline shows, in microseconds.

import { clamp } from "@ambience/basics";
import { formatDuration } from "../../wording.ts";

export interface Window {
  from: number;
  to: number;
}

const narrowest = 20;
const widest = 24 * 3600e6;

export const widthOf = ({ from, to }: Window) => to - from;

/** With a margin, which is wider on the right, where a short bar's words go. */
export function framing({ from, to }: Window): Window {
  const width = Math.max(to - from, narrowest);
  return { from: from - 0.02 * width, to: from + 1.15 * width };
}

/** What is at `anchor`, a share of the width, stays where it is. */
export function zoomed(window: Window, factor: number, anchor = 0.5): Window {
  const width = clamp(widthOf(window) / factor, narrowest, widest);
  const from = window.from + anchor * (widthOf(window) - width);
  return { from, to: from + width };
}

export function panned(window: Window, share: number): Window {
  const shift = share * widthOf(window);
  return { from: window.from + shift, to: window.to + shift };
}

/** Round times, about 90 pixels apart. The first is in full, and in a close view the rest add to it. */
export function ticksOf(window: Window, pixels: number): { micros: number; text: string }[] {
  const least = Math.max(1, (widthOf(window) * 90) / Math.max(pixels, 90));
  const power = 10 ** Math.floor(Math.log10(least));
  const step = power * ([1, 2, 5].find((factor) => factor * power >= least) ?? 10);
  const first = Math.ceil(Math.max(0, window.from) / step) * step;
  const digits = Math.max(0, 6 - Math.floor(Math.log10(step)));
  const length = Math.max(0, Math.floor((window.to - first) / step) + 1);
  return Array.from({ length }, (_, index) => {
    const micros = first + index * step;
    const isInFull = index === 0 || step >= 100_000;
    const offset = `+${formatDuration(index * step).replace(".0 ", " ")}`;
    return { micros, text: isInFull ? `${(micros / 1e6).toFixed(digits)} s` : offset };
  });
}
