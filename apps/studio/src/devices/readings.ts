// A live board cannot be seen from here, but its devices can be asked.

import type { Value } from "@ambience/lidl-lang";
import type { DeviceKind } from "@ambience/manifest-model";
import type { DeviceState } from "@ambience/wasm-node";
import { useEffect, useState } from "react";
import { poll } from "../controls/polling.ts";
import { call } from "../run/control.ts";

const askingMillis = 500;

const asInput = (input: Value) => ({ input });
const drawRow = (bits: number) =>
  bits.toString(2).padStart(5, "0").replaceAll("0", ".").replaceAll("1", "#");

const questions: Partial<Record<DeviceKind, [string, (answer: Value) => DeviceState]>> = {
  led: ["is_on", (output) => ({ output })],
  button: ["is_pressed", asInput],
  motion: ["is_moving", asInput],
  thermometer: ["celsius", asInput],
  adc: ["volts", asInput],
  display: ["rows", (rows) => ({ output: (rows as number[]).map(drawRow) })],
  gpio: ["read", (isHigh) => ({ output: isHigh ? "high" : "low" })],
};

export const canBeRead = (kind: DeviceKind) => kind in questions;

/** Nothing until it answers, or when it stops answering. */
export function useReading(device: string, kind: DeviceKind, isWanted: boolean) {
  const [reading, setReading] = useState<DeviceState>();
  useEffect(() => {
    const question = questions[kind];
    if (!isWanted || !question) return;
    const [procedure, stateOf] = question;
    const stop = poll(
      askingMillis,
      () => call({ instance: device, procedure, with: {} }).catch(() => undefined),
      (result) => setReading(result?.outcome.ok ? stateOf(result.outcome.value) : undefined),
    );
    return () => {
      stop();
      setReading(undefined);
    };
  }, [device, kind, isWanted]);
  return reading;
}
