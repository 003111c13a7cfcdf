// All that a person does to a device. It goes into the simulation's journal, and so replays.

import type { Value } from "@ambience/lidl-lang";
import { act } from "../run/playback.ts";
import { complain } from "../shell/view.ts";

/** A button stays down this much longer, so that the quickest click outlasts its debounce. */
export const releaseMicros = 50_000;
const waveMicros = 500_000;

export const pinLevels = ["floating", "low", "high"];

export const scales = {
  thermometer: { min: -20, max: 60, step: 0.5, digits: 1, unit: "°C" },
  adc: { min: 0, max: 3.3, step: 0.05, digits: 2, unit: "V" },
};
export type Scale = (typeof scales)[keyof typeof scales];

export function setInput(device: string, to: Value, afterMicros = 0): void {
  act({ type: "set", device, to }, afterMicros).catch(complain);
}

function pulse(device: string, micros: number): void {
  setInput(device, true);
  setInput(device, false, micros);
}

export const tap = (button: string) => pulse(button, 2 * releaseMicros);
export const waveAt = (sensor: string) => pulse(sensor, waveMicros);

export function clickOn(panel: string, label: string): void {
  act({ type: "call", instance: panel, procedure: "click", with: { label } }).catch(complain);
}
