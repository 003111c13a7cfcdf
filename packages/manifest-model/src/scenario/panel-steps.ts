// `press` and `check` on a panel stand for calls to it, and so also work on a live cluster.

import type { Location, Value } from "@ambience/lidl-lang";
import type { Reader } from "../yaml/reader.ts";
import type { Entry, Scalar } from "../yaml/tree.ts";
import type { ScenarioStep } from "./types.ts";

/** As around the press of a board's button: for a client to start waiting, and then to act. */
const PAUSE_MICROS = 100_000;

function callTo(panel: Scalar, procedure: string, label: string, expect: Value, at: Location) {
  const call = { instance: panel.text, procedure, with: { label }, expect, repeat: 1 };
  return { type: "call", ...call, location: at } as const;
}

export function pressOnPanel(reader: Reader, step: Entry, panel: Scalar): ScenarioStep[] {
  const { button } = reader.fields(step, ["press", "button"], ["button"]);
  const label = reader.scalar(button, "a button's label");
  if (!label) return [];
  const location = reader.locate(label);
  const pause = { type: "wait", micros: PAUSE_MICROS, location } as const;
  return [pause, callTo(panel, "click", label.text, true, location), pause];
}

export function checkPanel(reader: Reader, step: Entry, panel: Scalar): ScenarioStep[] {
  const { expect } = reader.fields(step, ["check", "expect"], ["expect"]);
  if (!expect) return [];
  if (expect.value.kind !== "map" || expect.value.entries.length === 0) {
    return reader.mismatch(expect, "some labels with their texts", "write { LABEL: TEXT }") ?? [];
  }
  return expect.value.entries.flatMap((entry) => {
    if (entry.value.kind !== "scalar") return reader.mismatch(entry, "a text") ?? [];
    return callTo(panel, "text", entry.key.text, entry.value.text, reader.locate(entry.key));
  });
}
