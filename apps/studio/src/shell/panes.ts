// The three panes around the canvas, each of which can be put away, and their tabs.

import { create } from "zustand";

export const paneNames = ["left", "bottom", "right"] as const;
export type PaneName = (typeof paneNames)[number];

export const panes: Record<PaneName, { title: string; key: string }> = {
  left: { title: "the palette and files", key: "Mod+B" },
  bottom: { title: "the bottom panel", key: "Mod+J" },
  right: { title: "the editor", key: "Mod+E" },
};

/** Whether each is shown. */
export const usePanes = create<Record<PaneName, boolean>>(() => ({
  left: true,
  bottom: true,
  right: true,
}));

export function showPane(name: PaneName, isShown = true): void {
  usePanes.setState({ [name]: isShown });
}

export const tabsOf = {
  left: ["Palette", "Files"],
  bottom: [
    "Logs",
    "Timeline",
    "Packets",
    "Plots",
    "Energy",
    "Metrics",
    "Access",
    "Tests",
    "Problems",
    "Build",
  ],
  right: ["Call", "Inspector"],
} as const;

export type TabName<Pane extends PaneName = PaneName> = (typeof tabsOf)[Pane][number];

/** The tab that is in front in each. */
export const useTabs = create<{ [Pane in PaneName]: TabName<Pane> }>(() => ({
  left: "Palette",
  bottom: "Logs",
  right: "Call",
}));

/** Brings it to the front, and its pane into view. */
export function showTab(tab: TabName): void {
  for (const pane of paneNames) {
    if (!tabsOf[pane].some((each) => each === tab)) continue;
    showPane(pane);
    useTabs.setState({ [pane]: tab });
  }
}
