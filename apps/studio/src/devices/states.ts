// What the running cluster's devices show. The page asks, so a hidden tab costs nothing.

import type { DeviceState } from "@ambience/wasm-node";
import { useEffect } from "react";
import { create } from "zustand";
import { delayUntilSeen } from "../controls/polling.ts";
import { worker } from "../run/cluster-worker.ts";
import { useRun } from "../run/state.ts";
import { type DeviceStates, withNews } from "./feed.ts";

const askingMillis = 40;

export const useDeviceStates = create<{ states: DeviceStates }>(() => ({ states: new Map() }));

let widgets = 0;
let isFollowing = false;

async function follow(): Promise<void> {
  isFollowing = true;
  while (widgets > 0) {
    const isRunning = useRun.getState().cluster !== undefined;
    // A worker that is being replaced has no news.
    const news = isRunning && (await worker.ask((host) => host.devices()).catch(() => {}));
    if (news) useDeviceStates.setState(({ states }) => ({ states: withNews(states, news) }));
    await delayUntilSeen(askingMillis);
  }
  isFollowing = false;
}

/** Nothing while it does not run, or is on a live board. */
export function useDeviceState(device: string): DeviceState | undefined {
  useEffect(() => {
    widgets++;
    if (!isFollowing) void follow();
    return () => void widgets--;
  }, []);
  const isRunning = useRun(({ cluster }) => cluster !== undefined);
  return useDeviceStates(({ states }) => (isRunning ? states.get(device) : undefined));
}
