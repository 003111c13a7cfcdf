// The page's end of the worker's reports.

import { create } from "zustand";
import type { Passage } from "../observe/passages.ts";
import { useRun } from "./state.ts";
import type { LogEvent, Report } from "./worker/reports.ts";

const heldLogLines = 5000;

/** `skipped` lines were left out just before it. */
export type LogLine = LogEvent & { id: number; skipped: number };

interface Observed {
  logs: LogLine[];
  /** Those of the latest report. */
  passages: Passage[];
  /** Counts the reports, so that a panel knows when to ask again. */
  reports: number;
}

export const useObserved = create<Observed>(() => ({ logs: [], passages: [], reports: 0 }));

let lastLogId = 0;

export function clearLogs(): void {
  useObserved.setState({ logs: [] });
}

export async function onReport({ isFirst, micros, events, skipped, running, passages }: Report) {
  const hasLines = events.length > 0 || isFirst;
  useRun.setState(hasLines ? { micros, running } : { micros });
  const lines = events.map((event, index) => {
    return { ...event, id: ++lastLogId, skipped: index === 0 ? skipped : 0 };
  });
  useObserved.setState(({ logs, reports }) => ({
    logs: hasLines ? [...(isFirst ? [] : logs), ...lines].slice(-heldLogLines) : logs,
    passages,
    reports: reports + 1,
  }));
  await new Promise((drawn) => requestAnimationFrame(() => setTimeout(drawn)));
}
