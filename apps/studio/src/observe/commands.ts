import { clearLogs } from "../run/observed.ts";
import { useRun } from "../run/state.ts";
import type { Command } from "../shell/commands/commands.ts";
import { showTab } from "../shell/panes.ts";
import { exportTrace } from "./export-trace.ts";
import { filterBy, show } from "./timeline/state.ts";

function showInTimeline(window: "latest" | "all", troubleOnly: boolean): void {
  filterBy({ troubleOnly });
  show(window);
  showTab("Timeline");
}

export function observeCommands(): Command[] {
  const enabled = useRun.getState().cluster !== undefined;
  return [
    { title: "Show the latest trace", enabled, run: () => showInTimeline("latest", false) },
    { title: "Show errors, losses and retries", enabled, run: () => showInTimeline("all", true) },
    { title: "Export the trace for Perfetto", enabled, run: exportTrace },
    { title: "Clear the logs", run: clearLogs },
  ];
}
