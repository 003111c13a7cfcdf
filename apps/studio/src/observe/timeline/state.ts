// What the user has chosen to see of the timeline, and how they change it.

import { Turns } from "@ambience/basics";
import { create } from "zustand";
import { goTo } from "../../run/playback.ts";
import { useRun } from "../../run/state.ts";
import { askObserver } from "../asking.ts";
import type { Filter, TimelineQuery } from "./view.ts";
import { panned, type Window, widthOf, zoomed } from "./window.ts";

interface TimelineState {
  window: TimelineQuery["window"];
  /** Where `latest` or `all` last came to lie. */
  drawn: Window;
  filter: Filter;
  selected?: number;
}

export const useTimeline = create<TimelineState>(() => ({
  window: "latest",
  drawn: { from: 0, to: 1e6 },
  filter: { text: "", troubleOnly: false },
}));

useRun.subscribe(({ cluster }, before) => {
  if (cluster !== before.cluster) show("latest");
});

export function shownWindow({ window, drawn } = useTimeline.getState()): Window {
  return typeof window === "object" ? window : drawn;
}

export function show(window: "latest" | "all"): void {
  useTimeline.setState({ window, selected: undefined });
}

export function zoom(factor: number, anchor?: number): void {
  useTimeline.setState({ window: zoomed(shownWindow(), factor, anchor) });
}

export function pan(share: number): void {
  useTimeline.setState({ window: panned(shownWindow(), share) });
}

export function filterBy(changes: Partial<Filter>): void {
  useTimeline.setState(({ filter }) => ({ filter: { ...filter, ...changes } }));
}

/** The view stands still while something is selected. */
export function selectRecord(selected?: number): void {
  useTimeline.setState({ selected, window: shownWindow() });
}

const moves = new Turns();

/** Each move waits for the one before, since it starts from there. */
export function selectNeighbour(by: 1 | -1): void {
  void moves.take(() => moveSelection(by));
}

async function moveSelection(by: 1 | -1): Promise<void> {
  const { selected, filter } = useTimeline.getState();
  const window = shownWindow();
  const record = await askObserver("neighbour", { selected, window, filter, by });
  if (!record) return;
  const at = (record.start - window.from) / widthOf(window);
  const isInView = at >= 0 && at < 0.95;
  useTimeline.setState({
    selected: record.id,
    window: isInView ? window : panned(window, at - 0.1),
  });
}

export async function frameTrace(id: number): Promise<void> {
  const window = await askObserver("around", id);
  if (window) useTimeline.setState({ window, selected: id });
}

/** The view stays, so that what comes next plays out in it. */
export function goBackTo(micros: number): void {
  selectRecord(undefined);
  void goTo(micros);
}
