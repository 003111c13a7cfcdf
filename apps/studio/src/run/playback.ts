// What the user does to the cluster that is running.

import type { Action } from "@ambience/wasm-node";
import { complain } from "../shell/view.ts";
import { worker } from "./cluster-worker.ts";
import { built, call, restart } from "./control.ts";
import { settingsOf, usePlayback } from "./playback-state.ts";
import type { Settings } from "./worker/playback-news.ts";

export const speeds = [0.001, 0.01, 0.1, 0.5, 1, 2, 10, 100, 1000];

export function configure(changes: Partial<Settings>): void {
  usePlayback.setState("paused" in changes ? { ...changes, pause: undefined } : changes);
  // A worker that was replaced meanwhile is told when it starts its next simulation.
  worker.ask((host) => host.configure(settingsOf(usePlayback.getState()))).catch(() => {});
}

export function setSeed(seed: number): void {
  if (seed === usePlayback.getState().seed) return;
  usePlayback.setState({ seed });
  restart();
}

export function step(): void {
  usePlayback.setState({ paused: true });
  worker.ask((host) => host.step()).catch(complain);
}

/** Pauses at that time, which may be any that has been played. */
export async function goTo(micros: number): Promise<void> {
  usePlayback.setState({ paused: true, pause: undefined });
  await worker.ask((host) => host.goTo(micros)).catch(complain);
}

/** A simulation writes it in its journal, for now or `afterMicros` of virtual time later. */
export async function act(action: Action, afterMicros = 0): Promise<void> {
  if (action.type === "call") return void (await call(action));
  await built();
  await worker.ask((host) => host.act(action, afterMicros));
}
