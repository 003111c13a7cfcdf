import { type Happening, noFaults } from "@ambience/wasm-node";
import { create } from "zustand";
import type { PlaybackNews, Settings, Standing } from "./worker/playback-news.ts";

export interface PlaybackState extends Settings, Standing {
  seed: number;
  /** Unless it was the user who paused it. */
  pause?: { by: Happening | undefined; isStep: boolean };
}

/** That of a cluster that has just begun. The settings and the seed outlast a cluster. */
export const noStanding: Standing & { pause: undefined } = {
  horizonMicros: 0,
  isPast: false,
  isSeeking: false,
  faults: noFaults(),
  revoked: [],
  marks: [],
  pause: undefined,
};

export const usePlayback = create<PlaybackState>(() => ({
  ...noStanding,
  paused: false,
  speed: 1,
  breakpoints: { calls: [], errors: false },
  seed: 1,
}));

export function settingsOf({ paused, speed, breakpoints }: PlaybackState): Settings {
  return { paused, speed, breakpoints };
}

/** What has not changed stays the same object, so that nothing is drawn again for it. */
function kept<T>(before: T, now: T): T {
  return JSON.stringify(before) === JSON.stringify(now) ? before : now;
}

export function onPlayback(news: PlaybackNews): void {
  if (news.type === "paused") {
    usePlayback.setState({ paused: true, pause: news });
    return;
  }
  usePlayback.setState(({ faults, revoked, marks }) => ({
    horizonMicros: news.horizonMicros,
    isPast: news.isPast,
    isSeeking: news.isSeeking,
    faults: kept(faults, news.faults),
    revoked: kept(revoked, news.revoked),
    marks: kept(marks, news.marks),
  }));
}
