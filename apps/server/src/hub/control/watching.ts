import { setTimeout as pause } from "node:timers/promises";
import type { FieldState } from "@ambience/studio-api";
import { Records } from "../records/records.ts";
import { stateOf } from "../state.ts";
import { HubClient } from "./client.ts";

/** Between two looks for a hub, while none runs. */
const lookMillis = 500;

/** From the hub, or else from what the last one left. */
export async function readField(root: string): Promise<FieldState> {
  const hub = await HubClient.find(root);
  return hub ? hub.state() : stateAtRest(root);
}

/** Each state, from one hub after another, until the signal aborts. */
export async function* watchField(root: string, signal: AbortSignal): AsyncGenerator<FieldState> {
  for (let isRestShown = false; !signal.aborted; ) {
    const hub = await HubClient.find(root).catch(() => undefined);
    if (hub) {
      isRestShown = false;
      try {
        yield* hub.lines<FieldState>("GET", "/api/field/changes", undefined, signal);
      } catch {
        // It has gone, which the next look shows.
      }
    } else if (!isRestShown) {
      isRestShown = true;
      yield await stateAtRest(root);
    }
    await pause(lookMillis, undefined, { signal }).catch(() => {});
  }
}

function stateAtRest(root: string): Promise<FieldState> {
  return Records.open(root).then(stateOf, ({ message }: Error) => {
    return { now: Date.now(), problems: [message], agents: [], releases: [], nodes: [] };
  });
}
